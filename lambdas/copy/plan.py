"""Opens the run's record, makes the target ready, and lists the slices."""

import os

from lambdas.step import step
from shared.application import Application
from shared.copying.cluster import QUICK, connect
from shared.copying.planning import Planned, open_run, plan
from shared.feedback.events import Manifest, Start
from shared.feedback.monitoring import Run
from shared.runs import CopyRun


@step("plan", Start, CopyRun)
def handler(request: Start, run: Run, app: Application) -> Planned:
    if not (wanted := open_run(run, request.input)):
        return Planned(slices=Manifest(key="", count=0), novelty=False)
    slices = plan(run, wanted, connect(wanted, app.settings, os.environ, QUICK), app.research_files)
    return Planned(slices=slices, novelty=bool(wanted.novelty))
