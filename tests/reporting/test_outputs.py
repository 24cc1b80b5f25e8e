"""The plain files beside the report."""


def test_text_is_neither_cut_nor_made_a_formula(awkward):
    assert {answer["freetext_answer"] for answer in awkward.texts} == set(awkward.written)
    assert "'=Comments" in (awkward.out / "codebook.csv").read_text()
