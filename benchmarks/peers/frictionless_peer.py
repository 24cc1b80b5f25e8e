"""frictionless on one table. It is in the project's environment.

frictionless_peer.py profile|validate TABLE.csv [SCHEMA.json]
"""

import json
import resource
import sys
from pathlib import Path

from frictionless import Resource, Schema


def main(work: str, table: Path, schema: Path | None = None) -> None:
    given = {"schema": Schema.from_descriptor(json.loads(schema.read_text()))} if schema else {}
    source = Resource(table.name, basepath=str(table.parent), **given)
    if work == "profile":
        # `describe --stats` only counts rows and bytes; this is what gives statistics for each field.
        figures = {"rows": source.analyze(detailed=True)["rows"]}
    else:
        report = source.validate()
        figures = {"rows": report.task.stats["rows"], "valid": report.valid}
    print(json.dumps(figures | {"peak_bytes": 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}))


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
