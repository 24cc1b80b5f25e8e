import csv
import io
import secrets

import pytest

from shared.connectors.files import Folder
from shared.feedback import keys
from shared.feedback.ingest import ingest
from shared.feedback.monitoring import Result, Run
from tests.command import read_records


class Imported:
    """A consultation as it is stored after the ingest step."""

    def __init__(self, record, store, files):
        self.record = record
        self.problems = record.get("problems", [])
        if not record.get("imports"):
            return
        self.consultation = store.consultation(record["imports"][-1]["consultation"])
        self.questions = {question.header: question for question in self.consultation.questions}
        self.types = {header: question.type for header, question in self.questions.items()}
        self.notes = " ".join(self.consultation.last_import.guesses)
        self.set_aside = read_records(files.path(keys.output(self.consultation.id, "set-aside.csv")))
        responses = list(store.scan(store.responses, self.consultation.id))
        self.respondents = {row["feedback_id"]: row["respondent"] for row in responses}
        self.answers = {key: {} for key in self.respondents}
        by_order = {question.order: question for question in self.consultation.questions}
        self.translations = {}
        for row in store.scan(store.feedbacks, self.consultation.id):
            question = by_order[row["question_order"]]
            several = question.type == "MULTIPLE_CHOICE"
            self.answers[row["feedback_id"]][question.header] = question.split(row["text"]) if several else row["text"]
            self.translations |= {row["feedback_id"]: row["translation"]} if "translation" in row else {}
        bucket = Folder(files.root.with_name("attachments"))
        self.uploads = {
            (row["feedback_id"], row["name"]): "uploaded" in row and bucket.path(row["uploaded"]).read_text()
            for row in store.scan(store.attachments, self.consultation.id)
        }
        database = store.feedbacks.database
        self.everything = str([list(database[name].find()) for name in database.list_collection_names()])


@pytest.fixture
def load(store, files):
    """Takes each file as bytes, text or rows. No name gives away its format."""

    def load(*contents, **given):
        for number, content in enumerate(contents):
            if isinstance(content, list):
                csv.writer(text := io.StringIO()).writerows(content)
                content = text.getvalue()
            with files.writing(key := f"uploads/download-{number}") as path:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
            given.setdefault("files", []).append(key)
        run = Run(store, secrets.token_hex(4))
        try:
            ingest(run, given, store, files, Folder(files.root.with_name("attachments")))
        finally:
            run.close(Result.SUCCEEDED)
        return Imported(run.record(), store, files)

    return load
