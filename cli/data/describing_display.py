"""A profile as text for the terminal."""

from collections.abc import Collection, Iterator, Mapping

from shared.datasets.describing.profile import FieldProfile, Profile

BAR_WIDTH = 30
LABEL_WIDTH = 36
SHOWN_VALUES = 10


def profile_lines(name: str, profile: Profile) -> Iterator[str]:
    aside = f", {len(profile.set_aside):,} set aside" if profile.set_aside else ""
    yield f"{name}: {profile.rows:,} rows{aside}, {profile.columns:,} columns"
    if graph := profile.graph:
        yield f"{graph.source} → {graph.target} is a {graph.kind} of {graph.nodes:,} nodes and {graph.edges:,} edges"
    for found in profile.fields:
        yield ""
        yield from _field_lines(found)


def _field_lines(found: FieldProfile) -> Iterator[str]:
    field = found.field
    spelling = [
        field.format not in ("default", "any") and field.format,
        field.decimal_char == "," and "decimal comma",
        field.group_char and f'thousands with "{field.group_char}"',
        field.unit and f"in {field.unit}",
    ]
    kinds = dict.fromkeys([field.type, *spelling, *field.semantics])
    yield f"{field.name}: {', '.join(kind for kind in kinds if kind)}"
    markers = f" (with {', '.join(field.missing_values[1:])})" if field.missing_values else ""
    counts = f"  {found.count:,} values, {found.missing:,} missing{markers}, {found.distinct:,} distinct"
    if not found.count:
        yield counts
        return
    yield f"{counts}; length {found.min_length:,} to {found.max_length:,}; {'7-bit' if found.ascii else 'not 7-bit'}"
    figures = {name: getattr(found, name) for name in ("min", "max", "mean", "stdev", "median")}
    if line := ", ".join(f"{name} {_label(value)}" for name, value in figures.items() if value is not None):
        yield f"  {line}"
    if found.histogram and found.distinct > SHOWN_VALUES:
        whole = field.type == "integer"
        yield from _bars([(f"{_label(b.low)} to {_label(b.high - whole)}", b.count) for b in found.histogram])
    elif found.frequencies:
        commonest = list(found.frequencies.items())[:SHOWN_VALUES]
        yield from _bars(commonest)
        if others := found.distinct - len(commonest):
            yield f"  and {others:,} more"
    elif field.type == "string":
        yield from _bars(_length_bins(found.lengths).items())


def _length_bins(lengths: Mapping[int, int]) -> dict[str, int]:
    step = (max(lengths) - min(lengths)) // SHOWN_VALUES + 1
    return {
        f"length {low}" + f" to {low + step - 1}" * (step > 1): sum(lengths.get(n, 0) for n in range(low, low + step))
        for low in range(min(lengths), max(lengths) + 1, step)
    }


def _label(value: float | str) -> str:
    if isinstance(value, str):
        return value if len(value) <= LABEL_WIDTH else f"{value[: LABEL_WIDTH - 1]}…"
    return f"{value:.15g}" if value == int(value) else f"{value:.10g}"


def _bars(counts: Collection[tuple[str, int]]) -> Iterator[str]:
    most, width = max(count for _, count in counts), max(len(_label(label)) for label, _ in counts)
    for label, count in counts:
        bar = "█" * -(-BAR_WIDTH * count // most)
        yield f"  {_label(label):{width}}  {bar:{BAR_WIDTH}}  {count:,}"
