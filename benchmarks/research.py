"""Horizon Europe from its download to the graph and the indices, and the same again."""

from measure import Bench, hemicycle, print_table, read_lines


def report(bench: Bench) -> None:
    folder, rows = bench.scratch / "research", []
    settings = {"HEMICYCLE_HOME": str(folder / "home"), "HEMICYCLE_TRANSLATOR": "none"}
    load = ["load", "cordis", bench.reference / "data/research/cordis/horizon-projects-xml.tar.xz"]
    for title, arguments in ("Load", load), ("Run", ["run"]), ("Load again", load), ("Run again", ["run"]):
        run = hemicycle(["research", *arguments], folder / "stdout", **settings)
        rows.append([title, f"{run.seconds:.1f} s, {run.peak_bytes / 1e9:.2f} GB a process", "under 2 GB"])
    for kind, expected in ("projects", "19,189"), ("organisations", "30,721"):
        hemicycle(["research", "export", kind], folder / kind, **settings)
        rows.append([kind.title(), f"{len(read_lines(folder / kind)):,}", expected])
    print_table(["Horizon Europe", "Hemicycle", "Target"], rows)
