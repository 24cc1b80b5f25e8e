"""What this machine's steps share once the job is planned."""

import os

from shared.application import Application
from shared.copying.cluster import connect
from shared.copying.request import Job
from shared.copying.transfer import Copy
from shared.feedback.monitoring import Run


def planned(run: Run, app: Application) -> Copy:
    job = Job.model_validate(run.record()["job"])
    return Copy(run, job, connect(job.request, app.settings, os.environ))
