"""The plain files beside the report."""

from shared.reporting.tabulation import tabulate
from tests.reporting.made_up import consultation, response


def test_text_is_neither_cut_nor_made_a_formula(awkward):
    assert {answer["freetext_answer"] for answer in awkward.texts} == set(awkward.written)
    assert "'=Comments" in (awkward.out / "codebook.csv").read_text()


def test_a_response_has_the_detected_language_that_most_of_it_is_in():
    asked = consultation(closed=0, opened=3)
    answers = response(asked, 0, "More trams, please.", language="pl")
    answers[0] |= {"text": "Siehe den Bericht von 2020.", "language": "de"}
    assert tabulate(asked, [answers]).variables["language"].labels == ["English"]
