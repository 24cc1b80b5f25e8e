from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.research.relating.lexicon import Lexicon, words_of
from shared.research.relating.organisations import build_register, match

KNOWN = [
    ("works", "SYNTHETIC WORKS AKTIENGESELLSCHAFT", "DE"),
    ("college", "UNIVERSITE DE SYNTHÈSE", "FR"),
    ("north", "Synthetic Mills AB", "SE"),
    ("south", "Synthetic Mills SL", "ES"),
    ("single", "ZQXLINK OY", "FI"),
    ("twin", "Synthetic Twins BV", "NL"),
    ("other twin", "Synthetic Twins NV", "NL"),
]
REGISTER = build_register({"id": key, "name": name, "country_code": country} for key, name, country in KNOWN)
TEXTS = st.lists(st.lists(st.sampled_from(["Bees", "bee", "plasma", "the", "tram,", "7", "Züge"])).map(" ".join))


@pytest.mark.parametrize(
    ("name", "country", "expected"),
    [
        ("Synthetic Works AG", "DE", "works"),
        ("  synthetic works (SW)", None, "works"),
        ("Synthetic Works", "AT", None),
        ("Synthetic Works GmbH", "DE", None),
        ("Synthetic Works (Bavaria)", "DE", None),
        ("Synthetic Works Council", "DE", None),
        ("Synthetic", "DE", None),
        ("Université de Synthese", "FR", "college"),
        ("Synthetic Mills", "ES", "south"),
        ("Synthetic Mills", None, None),
        ("Zqxlink", "FI", "single"),
        ("Zqxlink", None, None),
        ("Synthetic Twins", "NL", None),
        ("Synthetic Twins B.V.", "NL", "twin"),
        ("-", "DE", None),
    ],
)
def test_an_organisation_matches_only_beyond_doubt(name, country, expected):
    assert match(name, country, REGISTER) == expected


@given(TEXTS, st.sampled_from(["bee", "plasma", "tram", "züge", "the", "absent"]))
def test_a_word_finds_just_the_texts_that_have_it_also_from_a_file(tmp_path_factory, texts, word):
    path = tmp_path_factory.getbasetemp() / "lexicon.npz"
    Lexicon.build((str(number), text) for number, text in enumerate(texts)).save(path)
    found = Lexicon.load(path).best({word: 1}, len(texts))
    assert sorted(map(int, found)) == [number for number, words in enumerate(words_of(texts)) if word in words]


def test_a_rare_word_outweighs_a_common_one():
    lexicon = Lexicon.build([("a", "city bus"), ("b", "city trams"), ("c", "city bus"), ("d", "farm")])
    assert lexicon.best(Counter(["bus", "tram"]), 2) == ["b", "a"]
