from datetime import date

import pytest

from shared.places.membership import STATE_OF, is_member
from shared.places.populations import populations


@pytest.mark.parametrize(
    ("country", "day", "member"),
    [
        ("UK", date(2020, 1, 31), True),
        ("GB", date(2020, 2, 1), False),
        ("GB", date(1972, 12, 31), False),
        ("GB", None, False),
        ("HR", date(2013, 6, 30), False),
        ("hrv", date(2013, 7, 1), True),
        ("EL", None, True),
        (" Czech Republic ", date(2004, 5, 1), True),
        ("RE", None, True),
        ("NO", None, False),
        ("NA", None, False),
        ("", None, False),
        (None, None, False),
    ],
)
def test_membership_goes_by_the_day(country, day, member):
    assert is_member(country, day) is member


def test_the_union_has_had_its_known_sizes():
    states = populations().keys() - STATE_OF.keys()
    years = 1957, 1958, 1973, 1981, 1986, 1995, 2004, 2007, 2013, 2020
    sizes = [sum(is_member(state, date(year, 12, 31)) for state in states) for year in years]
    assert sizes == [0, 6, 9, 10, 12, 15, 25, 27, 28, 27]
