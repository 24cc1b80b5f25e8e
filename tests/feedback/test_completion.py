import pytest

from shared.errors import CountMismatch
from shared.feedback.completion import complete, fail
from shared.feedback.model import Consultation
from shared.feedback.monitoring import Run


@pytest.fixture
def run(store):
    store.save(Consultation(id="c", revision=1, answers=1))
    for collection in store.feedbacks, store.processed:
        collection.insert_one({"_id": "c_1_001", "consultation_id": "c"})
    run = Run(store, "run")
    run.open({})
    run.note(consultations=["c"], items={"FREE_TEXT": 1})
    run.expect("process", 1)
    run.advance("process", 0)
    return run


def test_a_run_whose_counts_add_up_moves_the_mark(run, store, files):
    complete(run, store, files)
    assert store.consultation("c").processed_revision == 1
    records = {row["type"]: (row["result"], row["number_items"]) for row in store.monitoring.find()}
    assert records == {"ALL": ("SUCCEEDED", 1), "FREE_TEXT": ("SUCCEEDED", 1)}


@pytest.mark.parametrize(
    "loss",
    [
        lambda run: run.store.processed.delete_many({}),
        lambda run: run.expect("embed", 2),
        lambda run: run.note(imports=[{"read": 3, "analysed": 1, "set_aside": 1}]),
    ],
    ids=["an answer", "a batch", "a row"],
)
def test_any_loss_fails_the_run_and_leaves_the_mark(run, store, files, loss):
    loss(run)
    with pytest.raises(CountMismatch):
        complete(run, store, files)
    assert store.consultation("c").processed_revision == 0


def test_a_failure_inside_a_map_on_aws_keeps_its_cause(run):
    run.note(last_error={"type": "TryAgain", "message": "Comprehend kept answering."})
    fail(run, {"Error": "States.ExceedToleratedFailureThreshold", "Cause": ""})
    assert run.record()["error"]["message"] == "Comprehend kept answering."
