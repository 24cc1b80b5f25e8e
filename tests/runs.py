"""The machine's first steps in this process, on a real mongod."""

import secrets

from shared.feedback.harvesting.turns import take_turn
from shared.feedback.monitoring import Result, Run
from shared.feedback.starting import start
from tests.command import write_table


class Runs:
    def __init__(self, store, files, bucket):
        store.erasure_key = lambda: b"a key for tests"
        self.store, self.files, self.bucket = store, files, bucket

    def __call__(self, portal=None, seconds=60, **given):
        """Returns the run's record."""
        run = Run(self.store, secrets.token_hex(4))
        try:
            while publication := start(run, given, self.store, self.files, self.bucket).harvest:
                if portal:
                    take_turn(publication, portal, run, self.store, self.files, seconds)
        finally:
            run.close(Result.SUCCEEDED)
        return run.record()

    def put(self, key, content):
        with self.files.writing(key) as path:
            path.write_text(content) if isinstance(content, str) else write_table(path, content)
        return key

    def load(self, rows, consultation=None, **given):
        [found] = self(files=[self.put("uploads/data.csv", rows)], consultation=consultation, **given)["imports"]
        return found

    def ids(self, consultation):
        return [row["feedback_id"] for row in self.store.scan(self.store.responses, consultation)]

    def stored(self):
        database = self.store.control.database
        return str([list(database[name].find()) for name in database.list_collection_names()])
