"""The layout of the processing bucket."""

INTAKE = "intake/"
# Under `intake/<consultation>/`.
INTAKE_ATTACHMENTS = "attachments/"
UPLOADS = "uploads/"
HARVESTS = "harvests/"
BATCHES = "to-be-processed-ids/"
TOPIC_JOBS = "topics-detection-jobs/"
REPORTS = "reports/"

FROM_IMPORT = ("set-aside.csv", "columns.csv")
REPORT_JOBS = ("answers.jsonl", "answers.xlsx", "report.html", "codebook.csv", "campaigns.csv", "attachments.csv")
# These need only the counts that report.html is made from, so its job writes them too.
WITH_THE_PAGE = ("report-public.html", "summary.docx")
FROM_REPORT = (*REPORT_JOBS, *WITH_THE_PAGE)


def batches(run_id: str) -> str:
    return f"{BATCHES}{run_id}/"


def batch(run_id: str, kind: str, number: int) -> str:
    return f"{batches(run_id)}{kind}/{number:05}.json"


def manifest(run_id: str, step: str) -> str:
    return f"{batches(run_id)}{step}.json"


def harvest(publication: str) -> str:
    return f"{HARVESTS}{publication}/"


def output(consultation_id: str, name: str = "") -> str:
    return f"{REPORTS}{consultation_id}/{name}"
