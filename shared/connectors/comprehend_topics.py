"""Comprehend's topic job. Only accounts that used it before 2026-04-30 still have it."""

import csv
import io
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from botocore.exceptions import ClientError

from shared.connectors import aws
from shared.connectors.files import Files
from shared.hashing import digest

MOST_TOPICS = 100


class JobFailed(Exception):
    """The job was refused or did not finish."""


class TopicJobs:
    def __init__(self, client: Any, role: str, location: str, files: Files) -> None:
        """`location` is the S3 address of `files`."""
        self.client = client
        self.role = role
        self.location = location
        self.files = files

    def start(self, prefix: str, documents: Mapping[str, str]) -> str:
        """`documents` are texts by a name that is safe as a file's. Starting twice under one prefix gives one job."""
        for name, text in documents.items():
            with self.files.writing(f"{prefix}input/{name}") as path:
                path.write_text(text, "utf-8")
        job = self._call(
            "start_topics_detection_job",
            InputDataConfig={"S3Uri": f"{self.location}/{prefix}input/", "InputFormat": "ONE_DOC_PER_FILE"},
            OutputDataConfig={"S3Uri": f"{self.location}/{prefix}output/"},
            DataAccessRoleArn=self.role,
            NumberOfTopics=min(MOST_TOPICS, max(1, round(len(documents) ** 0.5))),
            ClientRequestToken=digest(prefix),
        )
        return str(job["JobId"])

    def terms(self, job_id: str) -> dict[str, list[str]] | None:
        """Each document's terms, by its share of each topic times their weight in it. None while the job runs."""
        job = self._call("describe_topics_detection_job", JobId=job_id)["TopicsDetectionJobProperties"]
        if job["JobStatus"] in ("SUBMITTED", "IN_PROGRESS"):
            return None
        if job["JobStatus"] != "COMPLETED":
            raise JobFailed(f"it ended as {job['JobStatus']}")
        key = job["OutputDataConfig"]["S3Uri"].removeprefix(f"{self.location}/")
        with self.files.reading(key) as path, tarfile.open(path) as archive:
            topics = defaultdict(list)
            for topic, term, weight in _rows(archive, "topic-terms.csv"):
                topics[int(topic)].append((term, float(weight)))
            scores: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
            for name, topic, proportion in _rows(archive, "doc-topics.csv"):
                for term, share in topics[int(topic)]:
                    scores[name.rpartition("/")[2]][term] += float(proportion) * share
        return {name: sorted(terms, key=terms.__getitem__, reverse=True) for name, terms in scores.items()}

    def _call(self, operation: str, **arguments: object) -> Any:
        try:
            with aws.passing_faults("Comprehend"):
                return getattr(self.client, operation)(**arguments)
        except ClientError as error:
            # Which error a newer account gets is not documented.
            raise JobFailed(f"it was refused with {error.response['Error']['Code']}") from None


def _rows(archive: tarfile.TarFile, name: str) -> Iterator[list[str]]:
    """By position, since the headers' spelling is not documented."""
    for member in archive:
        if member.name.endswith(name) and (file := archive.extractfile(member)):
            _, *rows = csv.reader(io.TextIOWrapper(file, "utf-8"))
            return iter(filter(None, rows))
    raise JobFailed(f"its output has no {name}")
