"""The extract step: an uploaded file's text, masked, into `attachments` and `ExtractedFiles`."""

from collections.abc import Iterable

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.files import Files, read_json
from shared.documents.extraction import extract_text
from shared.documents.limits import Unreadable
from shared.documents.pdf import PageReader
from shared.feedback.attachments import layout
from shared.feedback.model import AttachmentStatus
from shared.feedback.privacy import Mask
from shared.feedback.store import Store


def extract_attachments(ids: Iterable[str], ocr: PageReader, store: Store, bucket: Files) -> None:
    for key, attachment in documents.fetch(store.attachments, ids, ["status", "uploaded"]).items():
        if "uploaded" not in attachment:
            continue
        mask_key = layout.beside(attachment["uploaded"], layout.MASKS, ".json")
        if attachment["status"] == AttachmentStatus.WAITING:
            outcome = _extract(attachment["uploaded"], Mask(*read_json(bucket, mask_key)), ocr, bucket)
            store.attachments.update_one({"_id": key}, {"$set": outcome})
        # The mask holds names, so a repeat of this step deletes what an attempt that broke off here has left.
        bucket.delete([mask_key])


def _extract(uploaded: str, mask: Mask, ocr: PageReader, bucket: Files) -> Document:
    try:
        with bucket.reading(uploaded) as path:
            text = mask(extract_text(path, ocr))
    except Unreadable as error:
        return {"status": AttachmentStatus.UNREADABLE, "problem": str(error)}
    with bucket.writing(layout.beside(uploaded, layout.EXTRACTED)) as path:
        path.write_text(text, "utf-8")
    return {"status": AttachmentStatus.READ, "text": text}
