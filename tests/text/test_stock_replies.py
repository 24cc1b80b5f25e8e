import pytest

from shared.text.stock_replies import declines_to_choose, is_stock_reply, points_to_attachment


@pytest.mark.parametrize(
    "text", ["-", "N/A", "No comment.", "Keine Meinung", "Please see the attached paper", "cf. above"]
)
def test_stock_replies_give_no_view(text):
    assert is_stock_reply(text)


@pytest.mark.parametrize(
    "text", ["No cars", "?? ?????? ??? ????", "Weapons", "See to it that fares fall", "Find a response to rising rents"]
)
def test_short_views_are_not_stock_replies(text):
    assert not is_stock_reply(text)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("Details in the recommendation paper attached.", True),
        ("Please find attached the input from Example Holdings.", True),
        ("Siehe Anlage", True),
        ("Voir PJ", True),
        ("Patrz załącznik", True),
        ("See written response", True),
        ("See above", False),
        ("Enclosed bike parking is needed at every station.", False),
        ("I oppose the enclosed shopping mall.", False),
        ("Cars should be banned from the centre; our evidence is attached.", False),
    ],
)
def test_only_an_answer_with_no_view_of_its_own_points_to_an_attachment(text, points):
    assert points_to_attachment(text) == points


@pytest.mark.parametrize(
    ("text", "stock"),
    [
        ("I have no further comments to add on this question at this time, thank you.", True),
        ("Thank you for the opportunity to comment on this important consultation.", True),
        ("Keine weiteren Anmerkungen", True),
        ("Pas de commentaires", True),
        ("Same as above", True),
        ("Add a public consultation.", False),
        ("Thank you, but the ban harms nurses.", False),
        ("Do not add any further taxes.", False),
    ],
)
def test_courtesy_gives_no_view_unless_it_says_something(text, stock):
    assert is_stock_reply(text) == stock


def test_a_choice_can_decline_to_choose():
    assert all(map(declines_to_choose, ["N/A", "6 - Don't know", "No opinion", "Not applicable"]))
    assert not any(map(declines_to_choose, ["No", "National level", "Not important"]))
