"""Copying a response's files into the attachments bucket, as part of an import."""

import shutil
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.files import Files, checksum, write_json
from shared.documents.limits import MAX_BYTES
from shared.feedback.attachments import layout
from shared.feedback.attachments.matching import Supply, name_key
from shared.feedback.model import AttachmentStatus, attachment_id, response_id
from shared.feedback.reading import Response
from shared.feedback.store import Store
from shared.hashing import digest

AMBIGUOUS = "several files or responses have this name; put the file in a folder named by the response's id"


@dataclass(frozen=True)
class Uploads:
    """The supplied files lie under `prefix` in `source`, and go to `bucket`. `removed` gathers the texts deleted."""

    source: Files
    prefix: str
    bucket: Files
    store: Store
    removed: set[str] = field(default_factory=set)

    def supply(self, consultation_id: str, named: Iterable[tuple[str, list[str]]]) -> Supply:
        """Stored responses keep their claim to a file, though this export may lack them."""
        keys = self.source.versions(self.prefix) if self.prefix else {}
        if not keys:
            return Supply([], [])
        claims = {
            row["feedback_id"]: [label.partition("#")[2].partition("-")[0] for label in row["attachments"]]
            for row in self.store.scan(self.store.responses, consultation_id, ["feedback_id", "attachments"])
        }
        claims |= {feedback_id: list(map(name_key, names)) for feedback_id, names in named}
        return Supply([key.removeprefix(self.prefix) for key in keys], claims.items())

    def attach(
        self, consultation_id: str, response: Response, supply: Supply, before: Mapping[str, str], *, force: bool
    ) -> dict[str, str]:
        """Returns a version for each attachment, by label. A file supplied earlier stays while it is named."""
        owner = response_id(consultation_id, response.feedback_id)
        paths = supply.find(response.feedback_id, [upload.name for upload in response.uploads])
        shown = Counter(upload.shown.casefold() for upload in response.uploads)
        versions = {}
        for label, upload, path in zip(labels(response), response.uploads, paths, strict=True):
            key = attachment_id(owner, label)
            earlier_mask, _, earlier_file = before.get(label, "").partition(":")
            stored = self.store.attachments.find_one({"_id": key}, ["uploaded"]) if earlier_file else None
            if not path and stored and "uploaded" not in stored and not response.respondent.anonymous:
                versions[label] = before[label]
                continue
            if not path and not (stored and "uploaded" in stored):
                problem = AMBIGUOUS if supply.is_ambiguous(upload.name) else None
                versions[label] = f"{digest(upload.shown, str(problem), size=8)}:"
                if force or versions[label] != before.get(label):
                    self.remove([key] * (label in before))
                    self.put_missing(key, consultation_id, response.feedback_id, upload.shown, problem)
                continue
            files, source = (self.source, self.prefix + path) if path else (self.bucket, (stored or {})["uploaded"])
            mask = digest(key, upload.shown, str(response.mask.spec), size=8)
            if not path and not force and (mask == earlier_mask or response.masks_less):
                versions[label] = before[label]
                continue
            with files.reading(source) as original, TemporaryDirectory() as scratch:
                content = checksum(original)
                versions[label] = (
                    f"{earlier_mask if response.masks_less and content == earlier_file else mask}:{content}"
                )
                if force or versions[label] != before.get(label):
                    # The stored file is about to be removed, and may be the source.
                    file = original if path else Path(shutil.copy(original, scratch))
                    self.remove([key])
                    name = (
                        upload.shown
                        if shown[upload.shown.casefold()] == 1
                        else f"{digest(label, size=3)}-{upload.shown}"
                    )
                    target = layout.key(consultation_id, layout.UPLOADED, response.feedback_id, name)
                    record = _record(key, consultation_id, response.feedback_id, upload.shown)
                    documents.put(self.store.attachments, [record | self._copy(file, target, response)])
        return versions

    def put_missing(
        self, key: str, consultation_id: str, feedback_id: str, name: str, problem: str | None = None
    ) -> None:
        missing = {"status": AttachmentStatus.MISSING, "problem": problem}
        documents.put(self.store.attachments, [_record(key, consultation_id, feedback_id, name) | missing])

    def remove(self, ids: list[str]) -> None:
        stored = documents.fetch(self.store.attachments, ids, ["uploaded", "text"]).values()
        self.removed.update(row["text"] for row in stored if "text" in row)
        self.bucket.delete([key for row in stored if "uploaded" in row for key in layout.all_keys(row["uploaded"])])
        documents.delete(self.store.attachments, ids)

    def _copy(self, file: Path, target: str, response: Response) -> Document:
        if file.stat().st_size > MAX_BYTES:
            return {"status": AttachmentStatus.UNREADABLE, "problem": f"it is larger than {MAX_BYTES // 2**20} MiB"}
        with self.bucket.writing(target) as path:
            shutil.copyfile(file, path)
        write_json(self.bucket, layout.beside(target, layout.MASKS, ".json"), response.mask.spec)
        return {"status": AttachmentStatus.WAITING, "problem": None, "uploaded": target}


def labels(response: Response) -> list[str]:
    """What tells a response's attachments apart: the question's order and the name, whatever their sequence."""
    seen: Counter[str] = Counter()
    found = []
    for upload in response.uploads:
        label = f"{upload.order}#{name_key(upload.name)}"
        seen[label] += 1
        found.append(f"{label}-{seen[label]}")
    return found


def _record(key: str, consultation_id: str, feedback_id: str, name: str) -> Document:
    return {"_id": key, "consultation_id": consultation_id, "feedback_id": feedback_id, "name": name}
