"""A PDF's text, page by page, with OCR for the pages that are pictures."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import pairwise

import pypdfium2 as pdfium

from shared.documents.limits import MAX_PAGES, MAX_SCANNED_PAGES, Unreadable

# Gets, for each scanned page, a function that draws it as a PGM image. Returns each page's text.
PageReader = Callable[[Sequence[Callable[[], bytes]]], list[str]]

# A scan may carry a little real text, such as a stamp or a page number.
LEAST_CHARACTERS = 50
# The longer side of an A4 page at 300 dots an inch.
PIXELS = 3500
SENTENCE_END = re.compile(r"[.!?:;]\W{0,2}$")
LIST_ITEM = re.compile(r"[•▪●○■–*-]\s|\(?\w{1,2}[.)]\s")


def read_pdf(content: bytes, ocr: PageReader | None) -> str:
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            if len(document) > MAX_PAGES:
                raise Unreadable(f"it has more than {MAX_PAGES:,} pages")
            texts = [page.get_textpage().get_text_range() for page in document]
            scanned = [number for number, text in enumerate(texts) if _is_scan(document, number, text)]
            if len(scanned) > MAX_SCANNED_PAGES:
                raise Unreadable(f"it has more than {MAX_SCANNED_PAGES} scanned pages")
            if ocr and scanned:
                for number, text in zip(scanned, ocr([partial(_draw, document, n) for n in scanned]), strict=True):
                    texts[number] = max(texts[number], text, key=len)
    except pdfium.PdfiumError as error:
        raise Unreadable("it is encrypted" if "password" in str(error).lower() else "it is corrupt") from None
    return "".join(_flow("\n".join(texts)))


def _is_scan(document: pdfium.PdfDocument, number: int, text: str) -> bool:
    """Letters can also be drawn as outlines, so anything on the page that is not text counts."""
    if len(text.strip()) >= LEAST_CHARACTERS:
        return False
    return any(part.type != pdfium.raw.FPDF_PAGEOBJ_TEXT for part in document[number].get_objects(max_depth=1))


def _draw(document: pdfium.PdfDocument, number: int) -> bytes:
    page = document[number]
    picture = page.render(scale=PIXELS / max(page.get_size()), grayscale=True)
    return b"P5 %d %d 255\n" % (picture.stride, picture.height) + bytes(picture.buffer)


def _flow(text: str) -> Iterator[str]:
    """Joins the lines of a paragraph, so that sentences are whole. PDFium has already joined hyphenated words."""
    lines = [line.strip() for line in text.splitlines()]
    widths = sorted(map(len, filter(None, lines))) or [0]
    full = widths[len(widths) * 3 // 4]
    for line, following in pairwise([*lines, ""]):
        runs_on = following[:1].islower() or (len(line) > 0.7 * full and not SENTENCE_END.search(line))
        yield line + (" " if line and runs_on and not LIST_ITEM.match(following) else "\n")
