import json
import random
from base64 import b64encode
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.feedback.events import TranslationTurn
from shared.feedback.monitoring import Run
from shared.feedback.translation.receiving import MAX_CALLBACK_BYTES, receive
from shared.feedback.translation.sending import Sender
from shared.feedback.translation.slots import free_slot, take_slot
from shared.text.packing import pack, unpack
from tests.standins.etranslation import damage, translation_of

LINES = st.sampled_from(["Guten Tag", "Das ist ein längerer Satz.", "[[123456789]]", "42", ""])
TEXTS = st.lists(st.lists(LINES, max_size=3).map(lambda lines: "\n".join(["Erste Zeile", *lines]).strip()), min_size=1)


@given(TEXTS)
def test_each_text_comes_back_in_its_own_place(texts):
    document = translation_of(pack(texts, "salt")).replace("\n", "\r\n")
    assert unpack(document, texts, "salt") == [translation_of(text) for text in texts]


@given(TEXTS, st.integers())
def test_a_damaged_document_gives_nobody_any_words(texts, seed):
    assert unpack(damage(translation_of(pack(texts, "salt")), random.Random(seed)), texts, "salt") is None


def test_only_fifty_slots_are_out_until_one_is_freed_or_expires(store):
    slots = store.translation_slots
    assert take_slot(slots, "expired", -1)
    assert [take_slot(slots, str(number), 60) for number in range(51)] == [True] * 50 + [False]
    free_slot(slots, "7")
    assert [take_slot(slots, name, 60) for name in ("a", "b")] == [True, False]


class Exchange:
    """One document sent for two answers, with the service and Step Functions only recording."""

    def __init__(self, store):
        self.store, self.resumed = store, []
        store.feedbacks.insert_many([{"_id": "a", "text": "Guten Tag"}, {"_id": "b", "text": "Gute Nacht"}])
        self.turn()

    def turn(self):
        turn = TranslationTurn(run_id="run", number=0, subject="de", token="token")
        Sender("name", self, "https://callbacks", 60, 2, self.store, self).take_turn(
            turn, ["a", "b"], Run(self.store, "run")
        )

    def submit(self, document, language, reference, callback):
        self.document, self.reference, self.ticket = document, reference, callback.rpartition("/")[2]
        self.result = b64encode(translation_of(document).encode()).decode()
        return "1"

    def resume(self, token, output):
        self.resumed.append(output["finished"])

    def call(self, body, query=None, ticket=None):
        content = (
            json.dumps({"requestId": 1, "externalReference": self.reference} | body) if isinstance(body, dict) else body
        )
        return receive(ticket or self.ticket, content.encode(), query or {}, self.store, self)

    def outcome(self):
        return {
            row["text"]: row.get("translated-text", row["status"]) for row in self.store.answers_lane.translated.find()
        }


@pytest.fixture
def exchange(store):
    return Exchange(store)


TRANSLATED = {"Guten Tag": "EN: Guten Tag", "Gute Nacht": "EN: Gute Nacht"}


def test_a_delivery_is_stored_under_doris_field_names(exchange, store):
    assert store.answers_lane.staged.count_documents({}) == 2
    assert exchange.call({"result": exchange.result}) == 200
    assert exchange.outcome() == TRANSLATED
    fields = "text status time_sent request-id target-language translated-text external-reference time_received"
    assert set(fields.split()) <= set(store.answers_lane.translated.find_one())
    exchange.turn()
    assert exchange.resumed == [False, True]


@pytest.mark.parametrize("shape", ["document", "form"])
def test_v1_callbacks_are_accepted(exchange, shape):
    fields = {"request-id": "1", "target-language": "EN", "external-reference": exchange.reference}
    if shape == "document":
        exchange.call(exchange.result, fields)
    else:
        exchange.call(urlencode(fields | {"translated-text": translation_of(exchange.document)}))
    assert exchange.outcome() == TRANSLATED


def test_a_call_without_the_requests_own_secret_changes_nothing(exchange):
    delivery = {"result": exchange.result}
    for ticket in exchange.reference, f"{exchange.reference}.", exchange.ticket[:-1], "x.y", "é\udc80":
        assert exchange.call(delivery, ticket=ticket) == 404
    assert exchange.call(delivery | {"externalReference": "another"}) == 400
    assert exchange.call("{ not json") == 400
    assert exchange.call("x" * (MAX_CALLBACK_BYTES + 1)) == 413
    assert (set(exchange.outcome().values()), exchange.resumed) == ({"SENT"}, [])


def test_a_success_notice_does_not_end_the_wait(exchange):
    assert (exchange.call({"targetLanguage": "EN"}), exchange.resumed) == (200, [])


def test_a_damaged_document_is_sent_again_in_halves(exchange):
    exchange.call({"result": exchange.result[:24]})
    exchange.turn()
    assert ("Guten Tag" in exchange.document, "Gute Nacht" in exchange.document) == (True, False)


def test_silence_is_given_up_on_but_a_late_delivery_still_counts(exchange):
    exchange.turn()
    exchange.turn()
    assert (set(exchange.outcome().values()), exchange.resumed) == ({"FAILED"}, [True])
    exchange.call({"result": exchange.result})
    assert exchange.outcome() == TRANSLATED


def test_an_answer_cut_short_is_not_whole():
    source = "Erstens brauchen wir mehr Busse. Zweitens sind die Preise zu hoch. Drittens fehlen Radwege."
    assert unpack(pack(["First, we need more buses."], "salt"), [source], "salt") is None


def test_a_late_delivery_for_a_withdrawn_text_only_frees_its_slot(exchange, store):
    store.answers_lane.translated.delete_one({"text": "Guten Tag"})
    assert (exchange.call({"result": exchange.result}), exchange.outcome()) == (200, {"Gute Nacht": "SENT"})
    assert store.translation_slots.find_one()["holder"] is None
