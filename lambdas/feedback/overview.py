"""Joins the themes of each consultation's questions into themes of the whole."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import RunEvent
from shared.feedback.monitoring import Run
from shared.feedback.themes.overall import find_overall_themes


@step("overview", RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> None:
    for consultation in run.consultations():
        if consultation.processed_revision < consultation.revision:
            find_overall_themes(consultation, app.store)
