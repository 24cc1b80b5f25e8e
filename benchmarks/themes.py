"""Themes beside BERTopic: against ArgKP's key points, and across the languages of a real consultation."""

from collections import Counter
from pathlib import Path

from measure import Bench, analyse, print_table, read_lines

FEWEST_IN_A_THEME = 10


def report(bench: Bench) -> None:
    rows = []
    for split in "dev", "train":
        bench.check("themes", "make", folder := bench.scratch / f"themes-{split}", f"--split={split}")
        for name, answers in _both(bench, folder, folder / "responses.csv"):
            figures = bench.check("themes", "score", folder, answers)
            rows.append([name, split, *(f"{figures[figure]:.3f}" for figure in ("ari", "ami", "with_a_theme"))])
    print("\nArgKP\n")
    print_table(["Method", "Split", "ARI", "AMI", "With a theme"], [*rows, ["Target", "", "0.40", "", "0.95"]])

    table = bench.reference / "data/consultations/open-digital-ecosystems/feedback.csv"
    rows = [[name, *_languages(answers)] for name, answers in _both(bench, bench.scratch / "ecosystems", table)]
    print(f"\nOpen Digital Ecosystems, by each answer's first theme, of those with {FEWEST_IN_A_THEME} answers\n")
    print_table(["Method", "Themes", "With a theme", "Fewest languages", "Most of one language but English"], rows)


def _both(bench: Bench, folder: Path, table: Path) -> list[tuple[str, Path]]:
    ours = analyse(folder, table, "--rediscover").out / "answers.jsonl"
    bench.peer("bertopic", ours, folder / "peer.jsonl")
    return [("Hemicycle", ours), ("BERTopic", folder / "peer.jsonl")]


def _languages(path: Path) -> list[str]:
    answers = [row for row in read_lines(path) if row["question_type"] == "FREE_TEXT"]
    themed = [(row["themes"][0], row["freetext_language_code"]) for row in answers if row["themes"]]
    spoken = [Counter(language for label, language in themed if label == theme) for theme in dict(themed)]
    spoken = [counts for counts in spoken if counts.total() >= FEWEST_IN_A_THEME]
    most = max(count / counts.total() for counts in spoken for language, count in counts.items() if language != "en")
    return [str(len(spoken)), f"{len(themed) / len(answers):.0%}", str(min(map(len, spoken))), f"{most:.0%}"]
