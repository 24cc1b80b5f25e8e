"""Finds the attachments' topics, or asks whether Comprehend's job has."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.attachments.topics import find_topics
from shared.feedback.events import Polled, RunEvent
from shared.feedback.monitoring import Run


@step("topics", RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> Polled:
    return find_topics(run, app.recipe, app.topic_jobs, app.store, app.attachments)
