"""The order in which a closed question's choices are shown, and which of them lie on a scale."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from shared.feedback.model import fold
from shared.reporting.scale_words import lean
from shared.sequences import ranked
from shared.text.stock_replies import declines_to_choose

NUMBERED = re.compile(r"(-?\d{1,9}(?:[.,]\d{1,2})?)(?: ?/ ?(\d{1,3}))?(?!\d)\W*(.*)", re.S)
BOUND = re.compile(r"(?:(under|below|less than|up to|unter|moins de|<)|over|above|more than|über|plus de|>) ?(\d+)")
RANGE = re.compile(r"\b([01]) ?(?:\([^)]*\) ?)?(?:-|to|bis|à|a|tot) ?(10|[3-7])\b")
OFF_SCALE = re.compile(
    r"(others?|sonstiges?|andere?s?|autres?|otr[oa]s?|altro|inne|outr[oa])( ?[(,:].*)?|unsure|can.?t say|cannot say"
    r"|geen mening|weet (ik )?niet|nie wiem|nie mam zdania|trudno powiedzieć|sin opinión|no (lo )?sé|nessuna opinione"
    r"|não sei|sem opinião|vet (ej|inte)|ingen åsikt|nevím|ich weiss (es )?nicht|weiss nicht|pas d'avis"
)
# Typed variants may take this share of the answers before a question stops being a scale.
STRAY = 0.1


class Choice(NamedTuple):
    """`tone` runs from -1 to 1 on a scale with two ends. `aside` is for what is no point of view, or off the scale."""

    label: str
    tone: float | None = None
    aside: bool = False


class Arrangement(NamedTuple):
    """`ordered` says that the order means something. Otherwise the commonest is first."""

    choices: list[Choice]
    ordered: bool


def arrange(counts: Counter[str], header: str = "", listed: Sequence[str] = ()) -> Arrangement:
    """`listed` is the questionnaire's own order, where it is known."""
    labels = list(dict.fromkeys([*listed, *(label for label, _ in ranked(counts))]))
    points = [label for label in labels if not declines_to_choose(label) and not OFF_SCALE.fullmatch(fold(label))]

    def covers(places: Mapping[str, float]) -> bool:
        stray = sum(counts[label] for label in points if label not in places)
        return len(set(places.values())) > 1 and stray <= STRAY * sum(counts[label] for label in points)

    tones: dict[str, float] = {}
    if covers(places := {label: value for label in points if (value := _number(label)) is not None}):
        tones = _numbered_tones(places, header)
    elif covers(places := _leans(points)) or covers(places := _leans(points, _shared_words(points))):
        tones = _spread(places)
        # The favourable end is first, as in "Yes, No".
        places = {label: -value for label, value in places.items()}
    else:
        places = {}
    if listed:
        on_scale = [at for at, label in enumerate(points) if label in tones and label in listed]
        # A point of unknown wording between two others would be left out of its side's total.
        if on_scale and on_scale[-1] - on_scale[0] >= len(on_scale):
            tones = {}
        shown = [label for label in points if label in listed and (label in tones or not tones)]
    else:
        shown = sorted(places, key=lambda label: (places[label], label)) or points
    rest = [Choice(label, aside=True) for label in labels if label not in shown]
    return Arrangement([Choice(label, tones.get(label)) for label in shown] + rest, bool(listed or places))


def _leans(labels: Sequence[str], ignored: Collection[str] = ()) -> dict[str, float]:
    wordings = {label: " ".join(word for word in fold(label).split() if word not in ignored) for label in labels}
    return {label: value for label, wording in wordings.items() if (value := lean(wording)) is not None}


def _shared_words(labels: Sequence[str]) -> set[str]:
    """Such as "used" in "always used", "often used" and "not used". Two labels can share a word by chance."""
    return set.intersection(*(set(fold(label).split()) for label in labels)) if len(labels) > 2 else set()


def _number(label: str) -> float | None:
    if bound := BOUND.match(fold(label)):
        return int(bound[2]) + (-0.5 if bound[1] else 0.5)
    found = NUMBERED.fullmatch(label)
    return float(found[1].replace(",", ".")) if found else None


def _numbered_tones(places: dict[str, float], header: str) -> dict[str, float]:
    """None for ages and amounts, which have an order and no middle."""
    parts = [found for label in places if (found := NUMBERED.fullmatch(label))]
    worded = {found[0]: value for found in parts if (value := lean(found[3])) is not None}
    if len(worded) == len(places):
        return _spread(worded)
    low, high = min(places.values()), max(places.values())
    if out_of := [int(found[2]) for found in parts if found[2]]:
        low, high = min(low, 0 if max(out_of) >= 10 else 1), max(high, *out_of)
    elif stated := RANGE.search(fold(header)):
        low, high = min(low, int(stated[1])), max(high, int(stated[2]))
    elif low != -high and not (worded and min(worded.values()) < 0 < max(worded.values())):
        return {}
    # Where 1 is "strongly agree", the numbers run against the tone.
    middle = (low + high) / 2
    sign = -1 if sum((places[label] - middle) * value for label, value in worded.items()) < 0 else 1
    return {label: round(sign * (value - middle) / (high - middle), 3) for label, value in places.items()}


def _spread(leans: Mapping[str, float]) -> dict[str, float]:
    """Equal steps on each side of the middle."""
    tones = {}
    for label, value in leans.items():
        side = sorted({abs(other) for other in leans.values() if other * value > 0})
        tones[label] = round((side.index(abs(value)) + 1) / len(side) * (1 if value > 0 else -1), 3) if value else 0.0
    return tones
