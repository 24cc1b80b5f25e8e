"""report.html: one file, with no script and nothing to fetch."""

from collections import Counter
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from shared.feedback.model import Consultation
from shared.feedback.texts import Recipe
from shared.places.countries import language_name
from shared.places.populations import per_million
from shared.reporting.findings import Findings
from shared.reporting.summary import Counts, Summary
from shared.sequences import ranked

MOST_COLUMNS = 130
TYPE_NAMES = {"NGO": "NGO", "EU_CITIZEN": "EU citizen", "NON_EU_CITIZEN": "Non-EU citizen"}


class Profile(NamedTuple):
    """Who answered, as the rows of four charts."""

    types: list[tuple[str, int]]
    countries: list[tuple[str, int, float]]
    languages: list[tuple[str, int]]
    timeline: list[tuple[date, int]]


def write_page(path: Path, consultation: Consultation, counts: Counts, findings: Findings, recipe: Recipe) -> None:
    templates = Environment(
        loader=PackageLoader("shared.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "count": "{:,}".format,
        "ranked": ranked,
        "language_name": language_name,
        "type_name": _type_name,
        "share": _share,
    }
    page = templates.get_template("report.html").stream(
        consultation=consultation,
        summary=counts.everyone,
        independent=counts.independent,
        findings=findings,
        recipe=recipe,
        groups=[
            list(rows)
            for _, rows in groupby(consultation.questions, lambda row: (row.stem, row.type.closed or row.order))
        ],
        profile=_profile,
    )
    page.dump(str(path), encoding="utf-8")


def _profile(summary: Summary) -> Profile:
    countries = [
        (name, count, (per_million(code) or 0) * count) for (name, code), count in summary.countries.items() if name
    ]
    return Profile(
        ranked(Counter({_type_name(kind): count for kind, count in summary.types.items() if kind})),
        sorted(countries, key=lambda row: (-row[1], row[0])),
        ranked(Counter({language_name(code): count for code, count in summary.languages.items()})),
        _timeline(summary.days),
    )


def _type_name(kind: str) -> str:
    return TYPE_NAMES.get(kind) or (kind.replace("_", " ").capitalize() if kind.isupper() else kind)


def _share(count: int, base: int) -> str:
    percent = 100 * count / base if base else 0
    return "<1%" if 0 < percent < 0.5 else f"{percent:.0f}%"


def _timeline(days: Counter[date]) -> list[tuple[date, int]]:
    """Equal periods from the first response to the last, each a day where that many fit."""
    if len(days) < 2:
        return []
    first, span = min(days), (max(days) - min(days)).days
    period = span // MOST_COLUMNS + 1
    counts = [0] * (span // period + 1)
    for day, count in days.items():
        counts[(day - first).days // period] += count
    return [(first + timedelta(number * period), count) for number, count in enumerate(counts)]
