"""Language detection, local sentiment and local translation against labelled data, through the real command."""

import argparse
import csv
from collections import Counter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import sacrebleu
from measure import analyse, print_table

EXPORTS = {"ai-white-paper": "contributions.csv", "open-digital-ecosystems": "feedback.csv"}


def run_on(folder: Path, texts: list[str], *options: str) -> tuple[list[dict], dict]:
    folder.mkdir()
    with (folder / "texts.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    measured = analyse(folder, folder / "texts.csv", *options)
    return sorted(measured.answers(), key=lambda answer: int(answer["feedback_id"])), measured.run


def ntrex(data: Path, language: str) -> list[str]:
    return (data / f"labelled/ntrex/{language}.txt").read_text("utf-8").split("\n")[:1000]


def language(options: argparse.Namespace, scratch: Path) -> None:
    codes = sorted(path.stem for path in (options.data / "labelled/ntrex").glob("*.txt"))
    # The even lines served to choose the priors.
    pairs = [(code, line) for code in codes for line in ntrex(options.data, code)[1::2] if line.strip()]
    answers, _ = run_on(scratch / "language", [line for _, line in pairs])
    found = [(code, answer["freetext_language_code"]) for (code, _), answer in zip(pairs, answers, strict=True)]
    right, unknown = mean(code == guess for code, guess in found), mean(guess == "unknown" for _, guess in found)
    print(f"{len(found):,} sentences: {right:.1%} right, {unknown:.1%} unknown.")


def sentiment(options: argparse.Namespace, scratch: Path) -> None:
    with Path(__file__).with_name("sentiment-model-labelled.csv").open(newline="") as file:
        labels = {tuple(row[:3]): row[3] for row in list(csv.reader(file))[1:]}
    pairs: Counter[tuple[str, str | None]] = Counter()
    for name, export in EXPORTS.items():
        for answer in analyse(scratch / name, options.data / "consultations" / name / export).answers():
            if label := labels.get((name, answer["feedback_id"], answer["question_order"])):
                pairs[label, answer["freetext_sentiment"]] += 1
    rows = []
    for kind in "neutral", "positive", "negative", "mixed":
        labelled, found = (sum(count for pair, count in pairs.items() if pair[side] == kind) for side in (0, 1))
        rows.append([kind, str(labelled), str(found), str(pairs[kind, kind])])
    print_table(["Class", "Labelled", "Found", "Agreeing"], rows)
    print(f"\nAccuracy: {sum(int(row[3]) for row in rows) / pairs.total():.0%} of {pairs.total()}.")


def translation(options: argparse.Namespace, scratch: Path) -> None:
    rows, lines = [], slice(0, None, 1000 // options.sentences)
    for code in options.languages.split(","):
        sources, references = ntrex(options.data, code)[lines], ntrex(options.data, "en")[lines]
        answers, run = run_on(scratch / code, sources, "--translate", "all", "--translation-model", options.model)
        # A sentence left untranslated scores as an empty one.
        english = [answer["freetext_answer_english_t"] or "" for answer in answers]
        scores = [f"{sacrebleu.corpus_chrf(texts, [references]).score:.1f}" for texts in (english, sources)]
        rows.append([code, *scores, f"{english.count('')} of {len(english)}", f"{run['seconds']['translate']:.0f} s"])
    print_table(["Language", "chrF", "chrF of the untranslated text", "Refused", "Time"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["language", "sentiment", "translation"])
    parser.add_argument("data", type=Path, help="the folder of data sets that docs/figures.md describes")
    parser.add_argument("--model", default="google/flan-t5-base")
    parser.add_argument("--languages", default="de,fr,ro,es,it,pt,nl,pl,el")
    parser.add_argument("--sentences", type=int, default=100)
    chosen = parser.parse_args()
    with TemporaryDirectory() as folder:
        {"language": language, "sentiment": sentiment, "translation": translation}[chosen.what](chosen, Path(folder))
