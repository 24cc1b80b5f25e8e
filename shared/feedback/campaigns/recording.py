"""The campaigns step: a record of each campaign, and on each sender's response what it sent and added."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from pymongo import UpdateOne

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.files import Files
from shared.feedback.campaigns.copying import read_copies
from shared.feedback.campaigns.joining import Campaign, ClosedBlock, give_ids, join_campaigns
from shared.feedback.campaigns.letters import Letter, gather_letters
from shared.feedback.events import Batch
from shared.feedback.model import Consultation, answer_id, order_of, response_id, response_of
from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.sequences import ranked
from shared.text.campaigns.blocks import FEWEST_ANSWERS, UNANSWERED, find_blocks
from shared.text.stock_replies import declines_to_choose

NO_CAMPAIGN: Document = {"campaigns": [], "letters": {}}


def record_campaigns(batch: Batch, recipe: Recipe, store: Store, files: Files) -> None:
    consultation = store.consultation(batch.consultation)
    letters = gather_letters(*read_copies(batch, store, files), recipe, store)
    letters = [letter for letter in letters if not letter.says_the_question_back(consultation)]
    campaigns = join_campaigns(letters, _blocks(consultation, recipe.campaign_size, store), recipe.campaign_size)
    stored = {
        row["_id"]: {name: row[name] for name in NO_CAMPAIGN}
        for row in store.scan(store.responses, consultation.id, list(NO_CAMPAIGN))
        if row.get("campaigns")
    }
    give_ids(campaigns, {key: [campaign["id"] for campaign in row["campaigns"]] for key, row in stored.items()})

    records = [_record(campaign, consultation, store) for campaign in campaigns]
    known = {row["_id"] for row in store.scan(store.campaigns, consultation.id, ["_id"])}
    documents.put(store.campaigns, records)
    documents.delete(store.campaigns, list(known - {record["_id"] for record in records}))
    # A response's revision is what tells the index that its closed answers have changed too.
    updates = (
        UpdateOne({"_id": key}, {"$set": {**marks, "revision": consultation.revision}})
        for key, marks in (dict.fromkeys(stored, NO_CAMPAIGN) | _marks(campaigns)).items()
        if marks != stored.get(key)
    )
    documents.update(store.responses, updates)


def _blocks(consultation: Consultation, size: int, store: Store) -> list[ClosedBlock]:
    orders = [question.order for question in consultation.questions if question.type.closed]
    numbers, ids = {"": UNANSWERED}, []
    answers = np.zeros((consultation.responses, len(orders)), np.int32)
    for row, response in enumerate(store.scan(store.responses, consultation.id, ["answers"]) if orders else ()):
        ids.append(response["_id"])
        answers[row] = [numbers.setdefault(response["answers"].get(order, ""), len(numbers)) for order in orders]
    blocks = []
    for block in find_blocks(answers, size):
        responses = {ids[row] for row in block.rows}
        given = documents.fetch(store.feedbacks, (answer_id(min(responses), order) for order in orders)).values()
        # "Not applicable" and "Don't know" come in runs, with no one arranging it.
        if sum(not declines_to_choose(row["text"]) for row in given) >= FEWEST_ANSWERS:
            blocks.append(ClosedBlock(responses, {row["question_order"]: row["text"] for row in given}, block.expected))
    return blocks


def _marks(campaigns: Sequence[Campaign]) -> dict[str, Document]:
    """By response: its campaigns, the largest first, and by question order the letter that it sent."""
    marks: dict[str, Document] = defaultdict(lambda: {"campaigns": [], "letters": {}})
    for campaign in campaigns:
        for key in campaign.responses:
            marks[key]["campaigns"].append({"id": campaign.id, "size": len(campaign.responses)})
        for number, letter in enumerate(campaign.letters):
            for copy in letter.copies:
                own = copy.own()
                mark = {"campaign": campaign.id, "letter": number, "own": own, "addition": copy.words(own)}
                for sender in copy.sent.senders:
                    marks[response_of(sender)]["letters"][order_of(sender)] = mark
    return marks


def _record(campaign: Campaign, consultation: Consultation, store: Store) -> Document:
    senders = [
        row["respondent"] for row in documents.fetch(store.responses, campaign.responses, ["respondent"]).values()
    ]
    dates = [sender["date"] for sender in senders if "date" in sender]
    return {
        "_id": response_id(consultation.id, campaign.id),
        "consultation_id": consultation.id,
        "campaign_id": campaign.id,
        "size": len(campaign.responses),
        "countries": ranked(Counter(sender["country"] for sender in senders if "country" in sender)),
        "first_date": min(dates, default=None),
        "last_date": max(dates, default=None),
        "letters": list(map(_letter_record, campaign.letters)),
        "blocks": list(map(_block_record, campaign.blocks)),
    }


def _letter_record(letter: Letter) -> Document:
    model = letter.copies[0]
    senders = [(copy, sender) for copy in letter.copies for sender in copy.sent.senders]
    return {
        "question_order": ranked(Counter(order_of(sender) for _, sender in senders))[0][0],
        "text": letter.text,
        "quote": min(model.sent.senders),
        "sentences": model.common(),
        "senders": len(letter.responses),
        "languages": ranked(Counter(copy.sent.text.language or "unknown" for copy, _ in senders)),
    }


def _block_record(block: ClosedBlock) -> Document:
    return {"senders": len(block.responses), "expected": round(block.expected, 2), "answers": [*block.answers.items()]}
