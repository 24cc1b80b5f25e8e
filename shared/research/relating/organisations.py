"""Finding a respondent's organisation among the projects' participants. A doubt means no match."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from shared.research.affiliations.words import Words

# By a name's letters, the id, country and legal form of each organisation that has it.
Register = dict[str, list[tuple[str, str | None, str | None]]]

# Each line spells one legal form.
LEGAL_FORMS = """
ag, aktiengesellschaft
gmbh, ggmbh, mbh, gesellschaft mit beschränkter haftung
ev, e. V., eingetragener verein
aisbl, asbl, vzw, ivzw, association internationale sans but lucratif, association sans but lucratif
sa, société anonyme, sociedad anónima, spółka akcyjna, nv, naamloze vennootschap
spa, società per azioni
srl, società a responsabilità limitata
sl, sociedad limitada
bv, besloten vennootschap
ltd, limited
inc, incorporated
oy, oyj
ab, aktiebolag, ab publ
as, A/S, asa
sas
sarl
se
plc
llc
lda
kft
aps
ry
sro
doo
sp. z o.o., sp zoo
"""
FORMS = {
    Words(spelling).words: line.partition(",")[0]
    for line in LEGAL_FORMS.strip().splitlines()
    for spelling in line.split(",")
}
LONGEST_NAME = 300
# Initials that follow a name, as in "Harbour Lights Union (HLU)". A place there would name a branch.
INITIALS = re.compile(r"\s*(\([A-Z]{2,8}\)|\s[-–]\s[A-Z]{2,8})\s*$")
FEWEST_LETTERS = 3


def build_register(organisations: Iterable[Mapping[str, Any]]) -> Register:
    register: Register = defaultdict(list)
    for organisation in organisations:
        words, form = _parts(organisation["name"])
        register["".join(words)].append((organisation["id"], organisation.get("country_code"), form))
    return register


def match(name: str, country: str | None, register: Register) -> str | None:
    """The id of the one organisation of this name. Countries and legal forms have to agree where both are given."""
    words, form = _parts(name)
    # Unrelated firms in different countries often share a name of one word.
    if len("".join(words)) < FEWEST_LETTERS or (len(words) == 1 and not country):
        return None
    named = register.get("".join(words), ())
    candidates = [
        key for key, its_country, its_form in named if _agree(country, its_country) and _agree(form, its_form)
    ]
    return candidates[0] if len(candidates) == 1 else None


def _agree(first: str | None, second: str | None) -> bool:
    return not first or not second or first == second


def _parts(name: str) -> tuple[tuple[str, ...], str | None]:
    """The words of a name, and the legal form that ends it."""
    words = Words(INITIALS.sub("", name)).words if len(name) <= LONGEST_NAME else ()
    for start in range(1, len(words)):
        if form := FORMS.get(words[start:]):
            return words[:start], form
    return words, None
