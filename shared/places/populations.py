"""Inhabitants by country."""

from functools import cache
from importlib.resources import files


@cache
def populations() -> dict[str, int]:
    lines = (files("shared.places") / "populations.txt").read_text("utf-8").splitlines()
    return {code: int(count) for code, count in (line.split() for line in lines if not line.startswith("#"))}


def per_million(code: str | None) -> float | None:
    """One respondent's weight: summed over a country, it gives respondents per million inhabitants."""
    return float(f"{1_000_000 / populations()[code]:.4g}") if code else None
