import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.research.affiliations.matching import Matcher
from shared.research.model import Institution


def record(key, name, city, country, **more):
    return Institution(id=key, name=name, city=city, country_code=country, latitude=1, longitude=2, **more)


# Synthetic organisations.
RECORDS = [
    record("north", "University of Northholm", "Northholm", "DE", names=["Universität Nordhölm"], acronyms=["UNHO"]),
    record("clinic", "Northholm University Hospital", "Northholm", "DE"),
    record("east", "Institute of Physics", "Eastmere", "PL"),
    record("west", "Institute of Physics", "Westmere", "FR"),
    record("campus", "Quillan State University, Southport", "Southport", "US"),
    record("system", "Quillan State University", "Midvale", "US"),
    record("firm", "Zentrix Optics (France)", "Westmere", "FR"),
    record("twin-1", "Varrow College", "Southport", "US"),
    record("twin-2", "Varrow College", "Midvale", "US"),
    record("gone", "Mistaken Academy of Northholm", "Northholm", "DE", status="withdrawn"),
]
MATCHER = Matcher(RECORDS)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Dept. of Chemistry, Univ. of Northholm, 12345 Northholm, Germany", ["north"]),
        ("<i>UNIVERSITAET NORDHOELM</i>", ["north"]),
        ("Universit&amp;#228;t Nordh&#xF6;lm", ["north"]),
        ("Department of ChemistryUniversity of NorthholmGermany", ["north"]),
        ("Northholm University", ["north"]),
        ("UNHO, Northholm", ["north"]),
        ("UNHO", []),
        ("Northholm University Hospital", ["clinic"]),
        ("Loyola University of Northholm", []),
        ("Other University, Northholm, Germany", []),
        ("University of Northholm, Brazil", []),
        ("Institute of Physics", []),
        ("Institute of Physics, Westmere, France", ["west"]),
        ("Quillan State University, School of Law, Southport, USA", ["campus"]),
        ("Varrow College, USA", []),
        ("Varrow College, Midvale", ["twin-2"]),
        ("Zentrix Optics S.A. and University of Northholm", ["firm", "north"]),
        ("Mistaken Academy of Northholm", []),
        ("", []),
    ],
)
def test_an_affiliation_gives_only_the_organisations_that_it_names(text, ids):
    assert [found.id for found in MATCHER.match(text)] == ids


def test_a_match_has_its_place_also_at_the_end_of_a_very_long_text():
    [found] = MATCHER.match("Institute of Physics, " * 500 + "; University of Northholm")
    assert (found, found.country_code, found.latitude) == (MATCHER.institute("north"), "DE", 1)


PIECES = st.sampled_from([each.name for each in RECORDS] + [", ", " of ", "Midvale", "USA"]) | st.text(max_size=4)
REVERSED = Matcher(RECORDS[::-1])


@given(st.lists(PIECES, max_size=8).map("".join))
def test_the_order_of_the_records_plays_no_part(text):
    assert MATCHER.match(text) == REVERSED.match(text)
