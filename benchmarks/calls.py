"""Requests to the translators and to Comprehend for one export, counted by the tests' stand-ins."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import analyse, print_table

sys.path.append(str(Path(__file__).parents[1]))

from tests.standins.comprehend import Comprehend
from tests.standins.etranslation import ETranslation
from tests.standins.translate import Translate

DUMMY_ACCOUNT = {
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_DEFAULT_REGION": "eu-west-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}
ANALYSES = 4


def count(data: Path, folder: Path, name: str, translator: ETranslation | Translate, requests: list) -> list[list[str]]:
    with translator, Comprehend() as comprehend:
        settings = (
            DUMMY_ACCOUNT | translator.environment | comprehend.environment | {"HEMICYCLE_TRANSLATION_TIMEOUT": "60"}
        )
        answers = [row for row in analyse(folder, data, **settings).answers() if row["question_type"] == "FREE_TEXT"]
        first = len(requests), comprehend.calls.total()
        # Under another id, so that every step runs again.
        analyse(folder, data, "--consultation", "again", **settings)
        second = len(requests) - first[0], comprehend.calls.total() - first[1]
    translated = sum(row["translation_status"] == "translated" for row in answers)
    counts = [
        (name, first[0], translated, second[0]),
        (f"Comprehend, after {name}", first[1], ANALYSES * len(answers), second[1]),
    ]
    return [
        [title, f"{ours:,}", f"{naive:,}", f"{naive / ours:.0f}×", str(again)] for title, ours, naive, again in counts
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    export, etranslation, amazon = parser.parse_args().data, ETranslation(), Translate()
    with TemporaryDirectory() as scratch:
        rows = count(export, Path(scratch, "e"), "eTranslation", etranslation, etranslation.documents)
        rows += count(export, Path(scratch, "a"), "Amazon Translate", amazon, amazon.texts)
    print_table(["Service", "Calls", "One for each answer", "Fewer by", "Calls in a second run"], rows)
