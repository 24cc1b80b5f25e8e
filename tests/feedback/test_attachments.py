from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.feedback.attachments import layout
from shared.feedback.attachments.matching import Supply, name_key


@pytest.mark.parametrize(
    ("paths", "named", "found"),
    [
        (["F71-My_paper.pdf"], {"F71": ["My paper.docx"]}, {"F71": ["F71-My_paper.pdf"]}),
        (["F71.pdf", "F712.pdf"], {"F71": ["a.pdf"], "F7": ["b.pdf"]}, {"F71": ["F71.pdf"], "F7": [None]}),
        (["F33370.pdf"], {"33370": ["a.pdf"]}, {"33370": ["F33370.pdf"]}),
        (["paper.PDF"], {"1": ["Paper.pdf"]}, {"1": ["paper.PDF"]}),
        (["paper.pdf"], {"1": ["paper.pdf"], "2": ["paper.pdf"]}, {"1": [None], "2": [None]}),
        (["1/up/paper.pdf"], {"1": ["paper.pdf"], "2": ["paper.pdf"]}, {"1": ["1/up/paper.pdf"], "2": [None]}),
        (
            ["2020-report.pdf"],
            {"2020": ["x.pdf"], "7": ["2020-report.pdf"]},
            {"2020": [None], "7": ["2020-report.pdf"]},
        ),
        (["9/b.pdf", "9/a.pdf"], {"9": ["b.pdf", "a.pdf", "c.pdf"]}, {"9": ["9/b.pdf", "9/a.pdf", None]}),
        (["Reply 2.docx"], {"1": ["https://example.org/f/Reply%202.docx"]}, {"1": ["Reply 2.docx"]}),
        (["5/paper.pdf"], {"6": ["paper.pdf"]}, {"6": [None]}),
        (["1/b.pdf"], {"1": ["a.pdf"], "7": ["b.pdf"]}, {"1": [None], "7": [None]}),
        (
            ["2020/F30001-a.pdf"],
            {"2020": ["x.pdf"], "30001": ["y.pdf"]},
            {"2020": [None], "30001": ["2020/F30001-a.pdf"]},
        ),
        (["F1 at school.pdf"], {"1": ["x.pdf"], "2": ["F1 at school.pdf"]}, {"1": [None], "2": ["F1 at school.pdf"]}),
        (["aB/x.pdf"], {"aB": ["y.pdf"], "Ab": ["y.pdf"]}, {"aB": ["aB/x.pdf"], "Ab": [None]}),
        (["R1/Thumbs.db", "R1/up.pdf"], {"R1": ["y.pdf"]}, {"R1": ["R1/up.pdf"]}),
        (["inside.txt"], {"1": ["../outside.txt"]}, {"1": [None]}),
    ],
)
def test_a_file_goes_to_its_own_response_or_to_none(paths, named, found):
    supply = Supply(paths, [(key, list(map(name_key, names))) for key, names in named.items()])
    assert {key: supply.find(key, names) for key, names in named.items()} == found


PARTS = st.text("./\\ \0é語a", max_size=200) | st.text()


@given(PARTS, PARTS)
def test_no_id_or_name_leaves_its_folder(feedback_id, name):
    for key in layout.all_keys(layout.key("c", layout.UPLOADED, feedback_id, name)):
        parts = PurePosixPath(key).parts
        assert (len(parts), parts[0]) == (4, "c")
        assert all(part != ".." and len(part.encode()) < 255 and "\0" not in part for part in parts)
