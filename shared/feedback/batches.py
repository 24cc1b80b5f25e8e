"""Files of answer ids, and the manifests that a Distributed Map reads them from."""

from collections.abc import Iterable, Sequence

from shared.connectors.files import Files, read_json, write_json
from shared.feedback import keys
from shared.feedback.events import Batch, Manifest
from shared.feedback.monitoring import Run


class Plan:
    """The batches of one or more Maps. `steps` are those that will each work through all of them."""

    def __init__(self, run: Run, files: Files, *steps: str) -> None:
        self.run = run
        self.files = files
        self.steps = steps
        self.batches: list[Batch] = []

    def add(self, kind: str, ids: Sequence[str] | None = None, consultation: str = "", subject: str = "") -> None:
        batch = Batch(run_id=self.run.id, number=len(self.batches), consultation=consultation, subject=subject)
        if ids is not None:
            batch.key = keys.batch(self.run.id, kind, batch.number)
            write_json(self.files, batch.key, ids)
        self.batches.append(batch)

    def add_all(self, kind: str, groups: Iterable[Sequence[str]], consultation: str = "") -> None:
        for ids in groups:
            self.add(kind, ids, consultation)

    def publish(self) -> Manifest:
        key = keys.manifest(self.run.id, self.steps[0])
        write_json(self.files, key, [batch.model_dump() for batch in self.batches])
        for step in self.steps:
            self.run.expect(step, len(self.batches))
        return Manifest(key=key, count=len(self.batches))


def read_ids(batch: Batch, files: Files) -> list[str]:
    ids: list[str] = read_json(files, batch.key)
    return ids


def read_manifest(run: Run, files: Files, step: str) -> list[Batch]:
    return [Batch.model_validate(item) for item in read_json(files, keys.manifest(run.id, step))]
