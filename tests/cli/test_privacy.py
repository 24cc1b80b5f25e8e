"""Planted details through the real command."""

import re

from shared.feedback.attachments import layout
from tests.command import write_table
from tests.sample_files import docx, pdf
from tests.standins.etranslation import ETranslation

SECRETS = re.compile(
    r"testfirst|m(ü|ue?)stler|otherlast|thirdlast|hiddenorg|postbox|555 01 23|612 34 56|0961 2345|testweg", re.I
)
MARK_WORDS = re.compile(r"\b(name|mail|phone|account|contact|organisation)\b|[\[\]]", re.I)
HEADER = [
    *("id", "firstName", "surname", "organization", "publication"),
    *("feedback", "feedbackTextUserLanguage", "attachments"),
]
ROWS = [
    [
        *("R1", "Testfirst", "Müstler", "Müstler Bikes", "WITHINFO"),
        "Cycle lanes keep children safe, says T. Muestler. Use postbox at example dot org or +32 2 555 01 23.",
        *("", "PaperMuestler.pdf"),
    ],
    [
        *("R2", "", "", "Hiddenorg", "ANONYMOUS"),
        "The fares are much too high for Hiddenorg. With friendly greeting Anna Otherlast says no.",
        "Die Fahrpreise sind für Hiddenorg viel zu hoch und müssen sinken. MfG Anna Otherlast",
        "Otherlast.docx",
    ],
    [
        *("R3", "", "", "", "ANONYMOUS"),
        "Les pistes cyclables sont trop étroites. Mon numéro est 612 34 56 78. Cordialement, Marie Thirdlast",
        *("", ""),
    ],
    *(
        [
            f"S{n}",
            "",
            "",
            "",
            "ANONYMOUS",
            f"Refund {n} late buses to BE71 0961 2345 6769. Regards, A. Thirdlast",
            "",
            "",
        ]
        for n in range(6)
    ),
]


def test_planted_details_reach_no_store_output_log_or_translator(hemicycle, tmp_path):
    files = tmp_path / "files"
    files.mkdir()
    (files / "PaperMuestler.pdf").write_bytes(pdf(["Lanes are what Testfirst", "Mustler wants. Tel. 02 555 01 23"]))
    (files / "Otherlast.docx").write_bytes(
        docx(
            "Anna Otherlast", "Testweg 5", "Die Fahrpreise sind zu hoch, wie Otherlast und Hiddenorg seit Jahren sagen."
        )
    )
    table = write_table(tmp_path / "t.csv", [HEADER, *ROWS])
    with ETranslation() as translator:
        hemicycle.environment |= translator.environment
        outcome = hemicycle.analyse(table, "--attachments", files)
    assert (outcome.status, outcome.run["attachments"]["read"]) == (0, 2), outcome.stderr

    places = {"stores": hemicycle.everything(outcome), "log": outcome.stderr, "sent": str(translator.documents)}
    for path in filter(lambda path: path.is_file(), hemicycle.home.rglob("*")):
        original = layout.UPLOADED in path.parts
        places[str(path)] = str(path) + ("" if original else path.read_bytes().decode(errors="ignore"))
    assert "[name]" in places["sent"]
    assert {place: found[0] for place, text in places.items() if (found := SECRETS.search(text))} == {}

    derived = re.compile("phrases|entit|themes|topics")
    terms = [value for answer in outcome.answers for field, value in answer.items() if derived.search(field) and value]
    words = " ".join(str(term) for value in terms for term in (value if isinstance(value, list) else [value]))
    assert "Late buses" in words
    assert not MARK_WORDS.search(words)
