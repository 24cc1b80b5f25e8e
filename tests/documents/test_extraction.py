import pytest

from shared.application import Application
from shared.config import Settings
from shared.documents.extraction import extract_text
from shared.documents.limits import Unreadable
from tests.sample_files import docx, pdf, scan

TEXT = "Fares rose 5 * 2 points, für Bürger [sic], and a_b_c."


@pytest.fixture
def extract(tmp_path, cache):
    def extract(content):
        (tmp_path / "misnamed.docx").write_bytes(content)
        return extract_text(tmp_path / "misnamed.docx", Application(Settings(cache=cache)).ocr)

    return extract


@pytest.mark.parametrize(
    "content",
    [
        pdf([TEXT]),
        docx(TEXT),
        TEXT.encode("utf-16"),
        rb"{\rtf1\ansi\ansicpg1252 %s}" % TEXT.encode("cp1252").replace(b"\xfc", rb"\'fc"),
    ],
    ids=["pdf", "docx", "txt", "rtf"],
)
def test_a_format_is_told_by_its_content(extract, content):
    assert extract(content) == TEXT


@pytest.mark.parametrize("kind", ["doc", "docx", "odt", "rtf", "pdf"])
def test_one_real_document_reads_alike_in_every_format(extract, public_data, kind):
    words, reference = (
        set(extract((public_data / f"files/attachments/text.{k}").read_bytes()).split()) for k in (kind, "docx")
    )
    assert len(words & reference) > 0.8 * len(reference) > 50


def test_the_lines_of_a_paragraph_are_joined(extract):
    lines = [
        "Our view",
        "The network of night trains should be extended to every one of the",
        "capitals of the Union.",
        "Thanks.",
    ]
    assert extract(pdf(lines)) == f"Our view\n{lines[1]} {lines[2]}\nThanks."


def test_a_scanned_page_is_read_in_its_own_language_and_its_place(extract):
    german = "Die Gebühren für öffentliche Verkehrsmittel müssen überall spürbar sinken."
    typed = "This first page is typed, and is long enough not to pass for a scan."
    assert extract(pdf([typed], scan([german]), [typed])) == f"{typed}\n{german}\n{typed}"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pdf([TEXT], encrypted=True), "it is encrypted"),
        (pdf([TEXT])[:90], "it is corrupt"),
        (docx(TEXT)[:400], "it is corrupt"),
        (bytes(range(256)) * 9, "it is corrupt"),
        (b"<!DOCTYPE html><h1>404</h1>", "it is a web page"),
        (b"", "it holds no text"),
        (b"word " * 250_000, "it has more than 1,000,000 characters"),
    ],
    ids=["encrypted", "cut pdf", "cut docx", "binary", "page", "empty", "long"],
)
def test_an_unreadable_file_gives_its_reason(extract, content, reason):
    with pytest.raises(Unreadable, match=reason):
        extract(content)
