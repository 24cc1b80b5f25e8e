import re
from datetime import UTC, datetime

import pytest

from shared.feedback.erasing.removing import erase
from shared.feedback.events import Erasure
from shared.feedback.index_documents import IndexDocuments
from shared.feedback.monitoring import Run

WRITTEN = {"format_version": {"$exists": False}}
CONSULTATION = {
    "consultationId": 340922,
    "shortName": "Travel2026",
    "title": "Travel in cities",
    "kind": "EUSurvey",
    "type": "OPC_LAUNCHED",
    "units": ["MOVE"],
    "startDate": datetime(2026, 1, 5, tzinfo=UTC),
    "questions": [
        {
            "id": "q1",
            "order": 7,
            "text": "Which do you use?",
            "type": "MULTIPLE CHOICE",
            "answers": [{"id": "b", "text": "Rail; Metro"}, {"id": "a", "text": "Bus"}],
        },
        {"id": "q2", "order": 91, "text": "Tell us more", "type": "FREE_TEXT", "parentQuestionId": "q1"},
    ],
}
USER = {"type": "ORGANIZATION", "companySize": "MICRO", "name": "Testlast"}


def feedback(feedback_id, **fields):
    return {"consultationId": "340922", "feedbackId": feedback_id, **fields}


@pytest.fixture
def written(store):
    store.consultations.insert_one(dict(CONSULTATION))
    store.feedbacks.insert_many(
        [
            feedback("f1", questionId="q1", answerIds=["b", "a"], user=USER, country="BE"),
            feedback("f2", questionId="q2", answer="Fares are high."),
            # The index's own names serve too.
            {
                "consultation_id": 340922,
                "feedback_id": "f1",
                "question_order": "091",
                "freetext_answer": "Testlast walks.",
            },
        ]
    )


@pytest.mark.usefixtures("written")
def test_documents_become_a_consultation_and_leave_no_name_behind(load, store):
    found = load()
    assert found.answers == {
        "f1": {"Which do you use?": ["Rail; Metro", "Bus"], "Tell us more": "[name] walks."},
        "f2": {"Tell us more": "Fares are high."},
    }
    assert found.respondents["f1"] == {
        "anonymous": False,
        "type": "ORGANISATION",
        "organisation_size": "MICRO",
        "country": "Belgium",
        "country_code": "BE",
    }
    assert ("Testlast" in found.everything, store.feedbacks.count_documents(WRITTEN)) == (False, 0)
    fields = IndexDocuments(found.consultation).by_order["091"]
    assert {name: fields[name] for name in fields if name.startswith("consultation_") and fields[name]} == {
        "consultation_id": "340922",
        "consultation_kind": "EUSurvey",
        "consultation_short_name": "Travel2026",
        "consultation_start_date": CONSULTATION["startDate"],
        "consultation_type": "OPC_LAUNCHED",
        "consultation_units": ["MOVE"],
        **{f"consultation_title_{end}": "Travel in cities" for end in ("kw", "t", "url")},
    }
    assert (
        fields["question_text"]
        == "Preceding question: Which do you use? With answers: ['Rail; Metro', 'Bus'] Tell us more"
    )
    assert "imports" not in load().record


@pytest.mark.usefixtures("written")
def test_later_documents_add_change_and_withdraw_and_leave_the_rest(load, store):
    load()
    store.feedbacks.insert_many([feedback("f1", questionId="q1", answerIds=["a"]), feedback("f2", status="WITHDRAWN")])
    found = load(consultation="340922")
    assert found.answers == {"f1": {"Which do you use?": ["Bus"], "Tell us more": "[name] walks."}}
    assert found.respondents["f1"]["country_code"] == "BE"


@pytest.mark.usefixtures("written")
def test_a_question_that_is_reworded_keeps_its_answers(load, store):
    load()
    first, second = CONSULTATION["questions"]
    store.consultations.insert_one(CONSULTATION | {"questions": [first, second | {"text": "Anything else?"}]})
    assert load().answers["f2"] == {"Anything else?": "Fares are high."}


@pytest.mark.usefixtures("written")
def test_documents_that_cannot_be_read_are_named_and_stay(load, store):
    broken = [feedback("f3", questionId="q9", answer="Lost?", status="PUBLISHED")]
    broken += [feedback("f3", questionId="q1", answerIds=["z"]), feedback("f3", questionId="q2", words="Lost?")]
    store.feedbacks.insert_many([*broken, feedback("f4", consultationId="unknown")])
    found = load()
    assert [row["reason"].split(" ", 3)[3] for row in found.set_aside] == [
        "names no question of its consultation",
        "names a choice that its question lacks",
        "has neither `answer` nor `answerIds`",
    ]
    assert found.problems == ["1 feedback documents wait for their consultation, 'unknown'."]
    assert (len(found.answers), store.feedbacks.count_documents(WRITTEN)) == (2, 4)


@pytest.mark.usefixtures("written")
def test_an_erasure_takes_the_documents_that_were_left_waiting(load, store, files):
    store.feedbacks.insert_many(feedback(name, questionId="q9", answer="Quokkas too.") for name in ("f2", "f3"))
    load()
    erase(Erasure(erase=["f2", "f3"]), Run(store, "erasure"), store, files, files)
    store.feedbacks.insert_one(feedback("f2", questionId="q2", answer="Fares are high."))
    found = load()
    assert (list(found.answers), re.search("Quokkas|Fares", found.everything)) == (["f1"], None)


def test_a_respondent_who_turns_anonymous_loses_their_organisation_and_file_names(load, store):
    upload = {"id": "up", "order": 1, "text": "Upload", "type": "FILE_UPLOAD"}
    store.consultations.insert_one(CONSULTATION | {"questions": [upload]})
    user = {"organisation": "Hiddenorg"}
    store.feedbacks.insert_many(feedback("f1", questionId="up", answer=f"Hiddenorg-{n}.pdf", user=user) for n in "ab")
    assert len(load().uploads) == 2
    store.feedbacks.insert_many(feedback(name, status="ANONYMISED_BY_USER") for name in ("f1", "never seen"))
    found = load()
    assert (list(found.answers), "Hiddenorg" in found.everything) == (["f1"], False)
