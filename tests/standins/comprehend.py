"""Amazon Comprehend's batch operations, with its limits. Results come in reverse, as no order is promised."""

import io
import re
import tarfile
from collections import Counter

import py3langid

from tests.standins.server import StandIn

LANGUAGES = {"en", "es", "fr", "de", "it", "pt", "ar", "hi", "ja", "ko", "zh", "zh-TW"}


class Comprehend(StandIn):
    """Fails every text that holds `always_failing`, fails `failing_once` once, and throttles the first calls."""

    def __init__(self, always_failing="\0", failing_once="\0", throttled=0):
        self.always_failing, self.failing_once, self.throttled = always_failing, failing_once, throttled
        self.calls = Counter()
        self.seen = []
        self.violations = []
        self.failed = set()

    @property
    def environment(self):
        return {"HEMICYCLE_ANALYSER": "comprehend", "AWS_ENDPOINT_URL_COMPREHEND": self.url}

    def answer(self, path, headers, body):
        operation, texts = headers["X-Amz-Target"].partition(".BatchDetect")[2], body["TextList"]
        with self.lock:
            if self.throttled:
                self.throttled -= 1
                return 400, {"__type": "ThrottlingException"}
            if violation := self._violation(operation, body):
                self.violations.append(violation)
                return 400, {"__type": violation}
            self.calls[operation] += 1
            self.seen += [(operation, body.get("LanguageCode"), text) for text in texts]
            results, errors = [], []
            for index, text in enumerate(texts):
                if self.always_failing in text or (self.failing_once in text and (operation, text) not in self.failed):
                    self.failed.add((operation, text))
                    errors.append({"Index": index, "ErrorCode": "InternalServerException", "ErrorMessage": "failed"})
                else:
                    results.append({"Index": index, **self._result(operation, text)})
        return 200, {"ResultList": results[::-1], "ErrorList": errors}

    def _violation(self, operation, body):
        texts = body["TextList"]
        if not texts or not all(texts):
            return "InvalidRequestException"
        if len(texts) > 25:
            return "BatchSizeLimitExceededException"
        if any(len(text.encode()) > 5000 for text in texts):
            return "TextSizeLimitExceededException"
        if operation != "DominantLanguage" and body["LanguageCode"] not in LANGUAGES:
            return "UnsupportedLanguageException"
        return None

    def _result(self, operation, text):
        if operation == "DominantLanguage":
            return {"Languages": [{"LanguageCode": py3langid.classify(text)[0], "Score": 0.85}]}
        if operation == "Sentiment":
            good, bad = "excellent" in text, "dangerous" in text
            return {"Sentiment": ["NEUTRAL", "POSITIVE", "NEGATIVE", "MIXED"][good + 2 * bad]}
        if operation == "Entities":
            return {"Entities": [{"Type": "LOCATION", "Text": name} for name in re.findall(r"(?<=in )[A-Z]\w+", text)]}
        return {"KeyPhrases": [{"Text": " ".join(re.findall(r"\w+", text)[-2:])}]}


class WithTopicJobs(Comprehend):
    """Also runs topic jobs on S3, each finished when it is asked about for the second time."""

    def __init__(self, s3, closed=False):
        super().__init__()
        self.s3, self.closed, self.jobs = s3, closed, {}

    def answer(self, path, headers, body):
        if "TopicsDetectionJob" not in headers["X-Amz-Target"]:
            return super().answer(path, headers, body)
        if self.closed:
            return 400, {"__type": "AccessDeniedException"}
        if "JobId" not in body:
            assert re.fullmatch(r"[a-zA-Z0-9-]{1,64}", body["ClientRequestToken"])
            assert 1 <= body["NumberOfTopics"] <= 100
            self.jobs.setdefault(body["ClientRequestToken"][:32], body | {"asked": 0})
            return 200, {"JobId": body["ClientRequestToken"][:32], "JobStatus": "SUBMITTED"}
        job = self.jobs[body["JobId"]]
        job["asked"] += 1
        done = {"JobStatus": "COMPLETED", "OutputDataConfig": {"S3Uri": self._finish(job)}}
        return 200, {"TopicsDetectionJobProperties": done if job["asked"] > 1 else {"JobStatus": "IN_PROGRESS"}}

    def _finish(self, job):
        bucket, _, prefix = job["InputDataConfig"]["S3Uri"].removeprefix("s3://").partition("/")
        names = [
            row["Key"].removeprefix(prefix) for row in self.s3.list_objects_v2(Bucket=bucket, Prefix=prefix)["Contents"]
        ]
        tables = {
            "topic-terms.csv": "topic,term,weight\n000,lane,0.2\n000,bicycle,0.5\n001,fare,0.9\n",
            "doc-topics.csv": "docname,topic,proportion\n"
            + "".join(f"{name},000,0.99\n{name},001,3.57E-04\n" for name in names),
        }
        content = io.BytesIO()
        with tarfile.open(fileobj=content, mode="w:gz") as archive:
            for name, table in tables.items():
                member = tarfile.TarInfo(name)
                member.size = len(table)
                archive.addfile(member, io.BytesIO(table.encode()))
        address = f"{job['OutputDataConfig']['S3Uri']}123-TOPICS-abc/output/output.tar.gz"
        self.s3.put_object(Bucket=bucket, Key=address.removeprefix(f"s3://{bucket}/"), Body=content.getvalue())
        return address
