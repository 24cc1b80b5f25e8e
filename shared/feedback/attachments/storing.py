"""Copying a response's files into the attachments bucket, as part of an import."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.files import Files, checksum, write_json
from shared.documents.limits import MAX_BYTES
from shared.feedback.attachments import layout
from shared.feedback.attachments.matching import Supply
from shared.feedback.export import Response
from shared.feedback.model import AttachmentStatus, answer_id, attachment_id, response_id
from shared.feedback.store import Store
from shared.hashing import digest

AMBIGUOUS = "several files or responses have this name; put the file in a folder named by the response's id"


@dataclass(frozen=True)
class Uploads:
    """The supplied files lie under `prefix` in `source`, and go to `bucket`."""

    source: Files
    prefix: str
    bucket: Files
    store: Store

    def paths(self) -> list[str]:
        keys = self.source.versions(self.prefix) if self.prefix else {}
        return [key.removeprefix(self.prefix) for key in keys]

    def attach(
        self, consultation_id: str, response: Response, supply: Supply, before: dict[str, str], force: bool
    ) -> dict[str, str]:
        """Returns a version for each attachment by id. A file supplied earlier stays while its name is the same."""
        owner = response_id(consultation_id, response.feedback_id)
        paths = supply.find(response.feedback_id, [upload.name for upload in response.uploads])
        versions, taken = {}, set()
        for number, (upload, path) in enumerate(zip(response.uploads, paths, strict=True), 1):
            key = attachment_id(answer_id(owner, upload.order), number)
            identity = digest(key, upload.shown, str(response.mask.spec), size=8)
            earlier, _, supplied = before.get(key, "").partition(":")
            name = upload.shown if upload.shown.casefold() not in taken else f"{number}-{upload.shown}"
            taken.add(name.casefold())
            record = {
                "_id": key,
                "consultation_id": consultation_id,
                "feedback_id": response.feedback_id,
                "name": upload.shown,
            }
            if path:
                with self.source.reading(self.prefix + path) as file:
                    versions[key] = f"{identity}:{checksum(file)}"
                    if force or versions[key] != before.get(key):
                        self.remove([key])
                        target = layout.key(consultation_id, layout.UPLOADED, response.feedback_id, name)
                        documents.put(self.store.attachments, [record | self._copy(file, target, response)])
            elif earlier == identity and supplied:
                versions[key] = before[key]
            else:
                problem = AMBIGUOUS if supply.is_ambiguous(upload.name) else None
                versions[key] = f"{identity}{'?' * bool(problem)}:"
                if force or versions[key] != before.get(key):
                    self.remove([key] * (key in before))
                    missing = {"status": AttachmentStatus.MISSING, "problem": problem}
                    documents.put(self.store.attachments, [record | missing])
        return versions

    def remove(self, ids: list[str]) -> None:
        stored = documents.fetch(self.store.attachments, ids, ["uploaded"]).values()
        self.bucket.delete([key for row in stored if "uploaded" in row for key in layout.all_keys(row["uploaded"])])
        documents.delete(self.store.attachments, ids)

    def _copy(self, file: Path, target: str, response: Response) -> Document:
        if file.stat().st_size > MAX_BYTES:
            return {"status": AttachmentStatus.UNREADABLE, "problem": f"it is larger than {MAX_BYTES // 2**20} MiB"}
        with self.bucket.writing(target) as path:
            shutil.copyfile(file, path)
        write_json(self.bucket, layout.beside(target, layout.MASKS, ".json"), response.mask.spec)
        return {"status": AttachmentStatus.WAITING, "problem": None, "uploaded": target}
