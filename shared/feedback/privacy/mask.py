"""All that is masked for one respondent."""

import re
from collections.abc import Iterable, Iterator, Sequence

from shared.feedback.privacy.contacts import mask_contacts
from shared.feedback.privacy.known_name import NOT_NAMES, KnownName
from shared.feedback.privacy.signatures import find_signatures
from shared.feedback.privacy.spans import NAME, Span, replace
from shared.feedback.privacy.words import ORGANISATION, is_like_a_person

ADJACENT_NAMES = re.compile(r"\[name](?:[ ._-]\[name])+")
# A text with more signatures is a petition. They are masked where they stand, and not looked for elsewhere.
MOST_SIGNERS = 5


class Mask:
    """`details` are values to hide wherever they stand, each with the mark that replaces it.

    Where no name is given, one that signs any of the respondent's `writings` is taken for theirs.
    """

    def __init__(
        self, names: Iterable[str], details: Iterable[Sequence[str]] = (), writings: Iterable[str] = ()
    ) -> None:
        names = list(names)
        self._read = (
            {}
            if any(name and not NOT_NAMES.fullmatch(name) for name in names)
            else {text: _read(text) for text in writings}
        )
        signers = [name for read in self._read.values() for name in _signers(*read)]
        self.spec = names + sorted(set(signers))[:MOST_SIGNERS], [tuple(pair) for pair in details]
        parts = [part.strip() for name in self.spec[0] for part in re.split(r"[,;/()]| - ", name)]
        # An organisation's name is made of ordinary words, so it is hidden only as a whole. So is a login.
        wholes = [part for part in parts if ORGANISATION.search(part) and " " in part]
        words = [word for part in parts if part not in wholes for word in part.split()]
        wholes += [word for word in words if re.search(r"\d", word)]
        self.name = KnownName(word for word in words if word not in wholes)
        self.details = [
            (value, mark)
            for value, mark in [*self.spec[1], *((whole, NAME) for whole in wholes)]
            if len(value) > 2 and not NOT_NAMES.fullmatch(value)
        ]

    def __call__(self, text: str) -> str:
        text, signatures = self._read.get(text) or _read(text)
        names = [self.name, *(KnownName([signer]) for signer in _signers(text, signatures))]
        spans = [*self._find_details(text), *signatures, *(span for name in names for span in name.find(text))]
        return ADJACENT_NAMES.sub(NAME, replace(text, spans))

    def _find_details(self, text: str) -> Iterator[Span]:
        lowered = text.lower() if self.details else ""
        for value, mark in self.details:
            words = value.lower().split()
            if all(word in lowered for word in words):
                pattern = r"\s{1,4}".join(map(re.escape, value.split()))
                edges = (r"(?<!\d)", r"(?!\d)") if mark == NAME and len(value) > 7 else (r"(?<![^\W_])", r"(?![^\W_])")
                yield from (Span(*found.span(), mark) for found in re.finditer(pattern.join(edges), text, re.I))


def _read(text: str) -> tuple[str, list[Span]]:
    text = mask_contacts(text)
    return text, list(find_signatures(text))


def _signers(text: str, signatures: Iterable[Span]) -> list[str]:
    """A post may follow a name with nothing between them, so only two words are taken."""
    names = {text[start:end] for start, end, mark in signatures if mark == NAME}
    people = [
        [word for word in name.split() if "." not in word and not word.islower()]
        for name in names
        if is_like_a_person(name)
    ]
    return sorted({" ".join(words[:2]) for words in people})[:MOST_SIGNERS]
