"""The research and copy machines' records in `monitoring`."""

from shared.connectors.documents import Document
from shared.errors import CountMismatch
from shared.feedback.monitoring import Result, Run, seconds


class MachineRun(Run):
    """`hemicycle runs` shows the fields `read`, `set_aside` and `number_items`, where a step has noted them."""

    def totals(self, record: Document) -> Document:
        return {"machine": self.machine, "seconds": seconds(record)}


class ResearchRun(MachineRun):
    machine, kind, lease = "research", "RESEARCH", "research-lease"


class CopyRun(MachineRun):
    machine, kind, lease = "copy", "COPY", "copy-lease"


RUNS = ResearchRun, CopyRun


def finish(run: Run) -> None:
    """Records the run as finished, unless a Map left some of its batches."""
    record = run.record()
    for step, progress in record.get("progress", {}).items():
        if len(progress.get("done", [])) < progress.get("total", 0):
            raise CountMismatch(f"The {step} step did not finish all of its batches.")
    run.close(Result.PARTIAL if record.get("problems") else Result.SUCCEEDED)
