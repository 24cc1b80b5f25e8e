"""The research step: the projects and papers that are close to each theme."""

import numpy as np

from shared.connectors.documents import Document
from shared.connectors.files import Files
from shared.feedback.monitoring import Run
from shared.feedback.store import Store
from shared.research.relating.closeness import Match, Shelf, Subject
from shared.research.relating.lexicon import words_of
from shared.research.relating.library import open_shelves
from shared.research.relating.planning import mark_of, stamps
from shared.research.relating.works import entry
from shared.research.store import ResearchStore
from shared.text.stock_replies import is_stock_reply
from shared.text.themes.labels import label_terms
from shared.text.vectors import Embedder, unit

SHOWN = 3
TERMS = 5
# A vague label fits no work, and answers that only share a label's words with a work do not fit it.
FITS_LABEL, FITS_ANSWERS = 0.5, 0.65
# Words of any consultation. Projects' abstracts are full of them too, but a label made only of these names no subject.
VAGUE = """action approach aspect assessment authority benefit challenge comment commission consultation country
countries criteria criterion development eu europe european expert framework general guidance guideline idea impact
initiative issue level measure member miscellaneous national option paper point policy policies position problem
procedure process proposal public question regulation remark requirement rule sector solution stakeholder state strategy
suggestion support theme topic union view"""


def relate(run: Run, keeping: Embedder, encoder: Embedder, store: Store, files: Files) -> None:
    """Respondents' words go only to `encoder`, which stores nothing.

    What is found lies in the question's record of themes, and so goes when an answer to it changes or is withdrawn.
    """
    research = ResearchStore(store.control.database)
    loaded = stamps(research)
    shelves = open_shelves(loaded, research, files, keeping, encoder)
    for consultation in run.consultations():
        if consultation.related == (mark := mark_of(consultation, loaded)):
            continue
        store.consultations.update_one({"_id": consultation.id}, {"$set": {"reported_revision": 0}})
        for record in store.theme_records(consultation):
            if record.get("related") != loaded:
                found = {
                    f"themes.{number}.research": close_work(theme, shelves, encoder) or None
                    for number, theme in enumerate(record["themes"])
                }
                store.themes.update_one({"_id": record["_id"]}, {"$set": found | {"related": loaded}})
        store.consultations.update_one({"_id": consultation.id}, {"$set": {"related": mark}})
    run.advance("research", 0)


def close_work(theme: Document, shelves: dict[str, Shelf], encoder: Embedder) -> dict[str, list[Document]]:
    [words] = words_of([theme["label"]])
    if set(words) <= set(VAGUE.split()) or is_stock_reply(theme["label"]) or not any(theme["vector"]):
        return {kind: [] for kind in shelves}
    [name] = encoder.embed([theme["label"]])
    terms = [*label_terms(theme["label"]), *theme["terms"][:TERMS]]
    subject = Subject(terms, name.whole(), unit(np.array(theme["vector"], np.float32)))
    return {
        kind: [entry(match.work) for match in filter(_fits_both, shelf.closest(subject, SHOWN))][:SHOWN]
        for kind, shelf in shelves.items()
    }


def _fits_both(match: Match) -> bool:
    return match.by_name >= FITS_LABEL and match.by_meaning >= FITS_ANSWERS
