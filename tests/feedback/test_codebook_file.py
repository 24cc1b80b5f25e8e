import pytest

from shared.datasets.tables import Table
from shared.errors import BadInput
from shared.feedback.model import Consultation, Question
from shared.feedback.themes.codebook_file import read_lines, settle_lines

CONSULTATION = Consultation(
    id="c",
    questions=[
        Question(key="a", order="001", header="Agree?", type="SINGLE_CHOICE", choices=["Maybe", "No", "Yes"]),
        Question(key="b", order="002", header="Why?", type="FREE_TEXT", parent="a"),
        Question(key="c", order="003", header="Other", type="FREE_TEXT"),
        Question(key="d", order="004", header="Other", type="FREE_TEXT"),
    ],
)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "c.csv").write_text(text, encoding="utf-8")
        entries = settle_lines(read_lines(Table(tmp_path / "c.csv", "c.csv")), CONSULTATION, {"F1", "F2", "a b"})
        return {order: [(row.label, row.examples) for row in rows] for order, rows in entries.items()}

    return read


@pytest.mark.parametrize(
    "text",
    [
        "question,theme,description,examples\nWhy?,Fares,,F1;F2;a b\n",
        '\ufeffQuestion;THEME;Description;Examples\r\n\r\nwhy?;Fares;;"f1, F2; a b"\r\n',
        "Questions,Theme name,Example ids\nWhy?,Fares,F1;F2;a b\n",
        "My codebook\n\ntheme\texamples\tquestion\tnotes\n Fares \tF1\tQ2\tcheck\nfares\tF2;F1;a b\t2\t\n",
        "question,theme,examples\n\"Preceding question: Agree? With answers: ['No', 'Yes'] Why?\",Fares,F1;F2;a b\n",
    ],
)
def test_a_codebook_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == {"002": [("Fares", ["F1", "F2", "a b"])]}


def test_a_row_with_no_question_is_for_every_open_question(read):
    assert read("question,theme\n,Fares\nQ4. Other,Air\n") == {
        "002": [("Fares", [])],
        "003": [("Fares", [])],
        "004": [("Fares", []), ("Air", [])],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,name\nWhy?,Fares\n", "needs a `theme` column"),
        ("question,theme,examples\nWhy?,Fares,F2\nWhy?,,F1\n", "line 3: the theme has no name"),
        ("question,theme\nAgree?,Fares\n", "line 2: no open question is called 'Agree\\?'"),
        ("question,theme\nOther,Fares\n", "write Q3 or Q4"),
        ("question,theme\n" + "".join(f"Q2,T{number}\n" for number in range(501)), "at most 500 themes"),
    ],
    ids=range(5),
)
def test_a_faulty_codebook_gets_a_message_that_names_the_cause(read, text, message):
    with pytest.raises(BadInput, match=message):
        read(text)
