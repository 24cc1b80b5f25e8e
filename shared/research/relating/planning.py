"""Which consultations have yet to be set beside the research as it is now."""

from collections.abc import Iterable

from shared.feedback.model import Consultation
from shared.feedback.monitoring import Run
from shared.feedback.store import Store
from shared.hashing import digest
from shared.research.store import ORGANISATIONS, PROJECTS, ResearchStore

WORKS = PROJECTS, "articles"
# In the processing bucket.
PREFIX = "research-lookups/"
REGISTER = f"{PREFIX}organisations.json"
# Raise this when the indices or the choice of close work change.
METHOD = "closest-1"


def stamps(research: ResearchStore) -> dict[str, str]:
    """For each kind that a research run has finished, a value that changes when its records do."""
    revision = research.revision()
    kinds = (*WORKS, ORGANISATIONS) if revision else ()
    return {kind: f"{METHOD} {revision}" for kind in kinds if research.finished(kind).find_one({}, ["_id"])}


def mark_of(consultation: Consultation, loaded: dict[str, str]) -> str:
    return digest(str(loaded), str(consultation.revision))


def plan_relating(run: Run, consultations: Iterable[Consultation], store: Store) -> bool:
    loaded = stamps(ResearchStore(store.control.database))
    due = any((loaded or row.related) and row.related != mark_of(row, loaded) for row in consultations)
    run.expect("research", int(due))
    return due
