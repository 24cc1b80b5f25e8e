"""Affiliations against ROR's own labels, and NUTS regions against CORDIS's own codes."""

import json
import time
from pathlib import Path

from measure import Bench, print_table

from shared.places.regions import Point, read_regions
from shared.research.affiliations.matching import Matcher
from shared.research.model import Institution, Project
from shared.research.sources.catalogue import read

STRINGS = 100_000


def report(bench: Bench) -> None:
    _affiliations(bench.reference / "data/research/ror")
    _regions(bench.reference / "data/research")


def _affiliations(folder: Path) -> None:
    path = folder / "ror_v2_records.jsonl.gz"
    records = {record.id: record for record in read("ror", path, path.name) if isinstance(record, Institution)}
    started = time.process_time()
    matcher = Matcher(records.values())
    built = time.process_time() - started
    labelled, table = json.loads((folder / "affiliations_crossref.json").read_bytes()), []
    for half, rows in ("Held out", labelled[1::2]), ("Tuned on", labelled[::2]):
        sampled = [row for row in rows if all(key in records for key in row["ror_ids"])]
        for which, some in [
            ("With ids, all in the sample", [row for row in sampled if row["ror_ids"]]),
            ("Those, and rows with no id", sampled),
            ("All, with ids outside the sample dropped", rows),
        ]:
            found = {(at, each.id) for at, row in enumerate(some) for each in matcher.match(row["affiliation"])}
            true = {(at, key) for at, row in enumerate(some) for key in row["ror_ids"] if key in records}
            shares = (f"{len(found & true) / len(whole):.3f}" for whole in (found, true))
            table.append([half, which, f"{len(some):,}", *shares])
    print("\nAffiliation to ROR id; the targets are 0.95 and 0.75\n")
    print_table(["Half", "Rows", "Count", "Precision", "Recall"], table)
    started = time.process_time()
    for number in range(STRINGS):
        matcher.match(labelled[number % len(labelled)]["affiliation"])
    matched = time.process_time() - started
    print(f"\nCPU time: {built:.1f} s to index {len(records):,} records, {matched:.1f} s for {STRINGS:,} strings.")


def _regions(folder: Path) -> None:
    path, table = folder / "cordis/horizon-projects-xml.tar.xz", []
    projects = (record for record in read("cordis", path, path.name) if isinstance(record, Project))
    organisations = {each.organisation.id: each.organisation for project in projects for each in project.participations}
    for path in sorted(folder.glob("nuts/*.geojson")):
        regions = read_regions(path, path.name)
        coded = [
            each
            for each in organisations.values()
            if each.latitude is not None and len(each.nuts) == 4 and each.nuts[3] in regions.names
        ]
        started = time.process_time()
        found = regions.find([Point(each.latitude, each.longitude, each.country_code) for each in coded])
        seconds = time.process_time() - started
        pairs = [(place, each.nuts) for place, each in zip(found, coded, strict=True) if place]
        agreed = [sum(nuts[level] in place.codes for place, nuts in pairs) for level in range(4)]
        inside = sum(nuts[3] in place.codes and not place.distance for place, nuts in pairs)
        shares = (f"{count / len(coded):.1%}" for count in (*agreed, inside))
        table.append([path.stem, f"{len(coded):,}", *shares, str(len(coded) - len(pairs)), f"{seconds:.2f} s"])
    print("\nAgreement with CORDIS, for organisations whose NUTS 3 code is in the map\n")
    levels = (f"NUTS {level}" for level in range(4))
    print_table(["Map", "Organisations", *levels, "NUTS 3, inside only", "Unplaced", "CPU time"], table)
