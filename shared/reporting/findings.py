"""The themes, rare answers and campaigns that the outputs show, with the answers that they quote."""

import re
from dataclasses import dataclass, field

from shared.connectors.documents import Document
from shared.feedback.index_documents import EXCERPT_CHARACTERS
from shared.feedback.model import Consultation, answer_id, response_id
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, translations
from shared.reporting.tabulation import type_name

CHOSEN_QUOTES = 3
# A mark such as [name] shows that a passage speaks of a person, and a link can lead to its author's own page.
PERSONAL = re.compile(
    r"\[[\w -]{2,20}\]|https?://|\bwww\.|\w\.[a-z]{2,3}/\w"
    r"|\b(my name|i live|i work (at|for)|mein name|ich wohne|je m['’]appelle|j['’]habite)"
    r"|\b(on behalf of|im namen (de[rs]|von)|au nom d|we at (?-i:[A-Z])|at ((?-i:[A-Z])[\w.&-]*,? ){1,4}we\b)",
    re.I,
)


@dataclass
class Quote:
    """`text` is a respondent's own words: all of an answer if `whole`, and else a passage of it.

    `translation` is a machine's, and of the whole answer. A public quote has no `feedback_id` and no `country`.
    """

    text: str
    whole: bool
    language: str | None
    translation: str | None
    feedback_id: str | None = None
    type: str | None = None
    country: str | None = None
    in_campaign: bool = False
    order: str | None = None
    new_phrases: list[str] = field(default_factory=list)
    from_file: bool = False


@dataclass
class Findings:
    """Stored records whose `quotes` are `Quote`s. A theme also has those `chosen` for the public: the first of its
    examples, less any that may tell who wrote it.
    """

    questions: dict[str, Document]
    campaigns: list[Document]

    def quotes(self) -> list[Quote]:
        parts = (part for record in self.questions.values() for part in [*record["themes"], record["novel"]])
        letters = (letter["quote"] for campaign in self.campaigns for letter in campaign["letters"])
        return [*(quote for part in parts for quote in part["quotes"]), *letters]


def read_findings(consultation: Consultation, recipe: Recipe, store: Store) -> Findings:
    questions = {row["question_order"]: row for row in store.theme_records(consultation)}
    themes = [(order, theme) for order, record in questions.items() for theme in record["themes"]]
    for order, theme in themes:
        examples = theme["examples"][:CHOSEN_QUOTES]
        theme["chosen"] = [answer_id(response_id(consultation.id, example), order) for example in examples]
    ids = store.quoted_ids(consultation) + [key for _, theme in themes for key in theme["chosen"]]
    answers = {row["_id"]: row for row in store.read_processed(ids)}
    if recipe.quote_translator:
        english = translations(store.answers_lane, recipe.quote_translator, (row["text"] for row in answers.values()))
        for row in answers.values():
            row["translation"] = row["translation"] or english.get(row["text"])
    for record in questions.values():
        for part in *record["themes"], record["novel"]:
            passages = dict(zip(part["quotes"], part["passages"], strict=True))
            part["quotes"] = [_quote(answers[key], passage) for key, passage in passages.items()]
            chosen = ((answers[key], passages.get(key)) for key in part.get("chosen", ()))
            part["chosen"] = [_quote(*pair) for pair in chosen if not _tells_who(*pair)]
    campaigns = store.campaign_records(consultation.id)
    for campaign in campaigns:
        for letter in campaign["letters"]:
            letter["quote"] = _quote(answers[letter["quote"]], letter["text"])
    return Findings(questions, campaigns)


def _quote(answer: Document, passage: str | None) -> Quote:
    who, source = answer["respondent"], _source(answer)
    text = passage or source["text"]
    return Quote(
        text,
        text == source["text"],
        source["language"],
        source["translation"],
        answer["feedback_id"],
        who.get("type") and type_name(who["type"]),
        who.get("country"),
        "campaign" in answer,
        answer["question_order"],
        answer["new_phrases"],
        source is not answer,
    )


def _source(answer: Document) -> Document:
    """An answer that only points to its attachment is quoted from that."""
    return file_opening(answer["attachments"][0]) if "stands_for" in answer else answer


def file_opening(file: Document) -> Document:
    """An attachment's `language`, and the beginning of its `text` and its `translation`."""
    opening = {name: file.get(name) for name in ("language", "text", "translation")}
    return {
        name: text and text[:EXCERPT_CHARACTERS] + " …" * (len(text) > EXCERPT_CHARACTERS)
        for name, text in opening.items()
    }


def _tells_who(answer: Document, passage: str | None) -> bool:
    """Whether it names a person or the respondent's own organisation, in full or by its first word or its initials."""
    organisation = answer["respondent"].get("organisation") or ""
    people = [name for kind, name in answer["entities"] or () if kind == "PERSON"]
    names = [organisation, *re.findall(r"^(?!The |Europe|EU )\w{3,}|\b[A-Z]{3,}\b", organisation), *people]
    firsts = [word[0] for word in re.findall(r"\w+", organisation)]
    initials = {"".join(firsts).upper(), "".join(filter(str.isupper, firsts))}
    text = passage or _source(answer)["text"]
    capitals = {word.upper() for word in re.findall(r"\w{3,}", text) if word[:2].isupper()}
    return bool(PERSONAL.search(text) or initials & capitals) or any(name and name in text for name in names)
