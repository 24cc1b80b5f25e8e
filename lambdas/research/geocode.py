"""Finishes a batch of records."""

from functools import lru_cache

from lambdas.research.step import step
from shared.application import Application, application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.research.steps.geocoding import geocode
from shared.research.steps.job import Job
from shared.research.steps.placing import Gazetteer
from shared.research.steps.translating import DIRECT, English
from shared.research.store import ResearchStore


@lru_cache(maxsize=1)
def _gazetteer(run_id: str) -> Gazetteer:
    """A warm function keeps it for the rest of the run."""
    return Gazetteer(ResearchStore(application().store.monitoring.database), application().research_files)


@step("geocode", Batch)
def handler(request: Batch, job: Job, app: Application) -> None:
    english = None
    if app.settings.translator in DIRECT:
        english = English(
            app.translator_name,
            app.recipe.translatable,
            lambda: app.translator,
            lambda: app.detector,
            job.store.translations,
        )
    geocode(job.store, request.subject, read_ids(request, job.files), _gazetteer(request.run_id), english)
