"""What masking misses among planted details, what it wrongly masks in real text, and how fast it is."""

import argparse
import csv
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

from anyascii import anyascii
from masking_cases import TEMPLATES, Planter
from measure import print_table

from shared.documents.extraction import extract_text
from shared.feedback.privacy import Mask

IN_THE_NEWS = re.compile(r"\b(?:President|Minister|Senator|Sen\.|Judge|Secretary|leader) ([A-Z][a-z]+) ([A-Z][a-z]+)\b")
Trial = tuple[str, bool, str]


def consultations(data: Path) -> dict[str, list[str]]:
    """The distinct texts of each. Shorter cells are choices and metadata, and those in JSON list files."""
    found = {}
    for name, delimiter in ("ai-white-paper", ";"), ("open-digital-ecosystems", ","), ("regulations-gov", ","):
        cells = []
        for path in sorted((data / "consultations" / name).glob("*.csv")):
            with path.open(encoding="utf-8-sig", newline="") as file:
                cells += [cell for row in list(csv.reader(file, delimiter=delimiter))[1:] for cell in row]
        found[name] = [cell for cell in dict.fromkeys(cells) if cell.count(" ") > 5 and cell[0] != "["]
    papers = sorted((data / "consultations/ai-white-paper/attachments").iterdir())
    return found | {"attachments": [extract_text(path, None) for path in papers]}


def misses(planter: Planter, rounds: int) -> Iterator[Trial]:
    for _ in range(rounds):
        cases = [case for language in planter.fakers for case in planter.cases(language)]
        for case in *cases, *map(planter.reversed_alphabet, ("bg", "el")):
            if case.kind:
                masked = Mask(case.names)(case.text)
                yield case.kind, case.missed(masked), f"{case.names} {masked!r}"


def translated(news: dict[str, list[str]], half: slice) -> Iterator[Trial]:
    """A person in the English news stands for the respondent, whose name translators then declined or respelt."""
    for first, last in sorted(set(IN_THE_NEWS.findall(" ".join(news["en"]))))[half]:
        for at in (at for at, line in enumerate(news["en"]) if f"{first} {last}" in line):
            for language, lines in news.items():
                masked = Mask([first, last])(lines[at])
                left = get_close_matches(last, re.findall(r"\b[A-Z]\w+", anyascii(masked)), cutoff=0.7)
                way = "by its sound (bg, el, lt, lv)" if language in ("bg", "el", "lt", "lv") else "in other languages"
                yield f"Surname as translators wrote it, {way}", bool(left), f"{first} {last} {masked!r}"


def false_alarms(planter: Planter, news: dict[str, list[str]], real: dict[str, list[str]]) -> Iterator[Trial]:
    def trial(kind: str, names: list[str], text: str, kept: str) -> Trial:
        masked = Mask(names)(text)
        return kind, kept not in masked, f"{names} {masked!r}"

    for language, lines in news.items():
        for line in lines[planter.half]:
            yield trial("News sentence, anonymous respondent", [], line, line)
            yield trial("News sentence, respondent with a random name", list(planter.person(language)), line, line)
    for text in (real["ai-white-paper"] + real["open-digital-ecosystems"])[planter.half]:
        names = list(planter.person(planter.random.choice(list(news))))
        yield trial("Real answer, changed by a random name", names, text, Mask([])(text))
    for first, last in sorted(set(IN_THE_NEWS.findall(" ".join(news["en"]))))[planter.half]:
        for language, lines in news.items():
            for line in (line for line in lines if f"{first} {last}" in line):
                given, family = planter.person(language)
                yield trial("Public figure with the respondent's first name", [first, family], line, f"{first} {last}")
                yield trial("Public figure with the respondent's surname", [given, last], line, f"{first} {last}")
    for kind, name in ("Reference, standard or register number", "references"), ("Date or amount", "figures"):
        for kept in TEMPLATES["kept"][name][planter.half]:
            for frame in TEMPLATES["frames"]["inline"]:
                yield trial(kind, [], frame.format(before="See this.", x=kept, after="It matters."), kept)
    for entry in TEMPLATES["kept"]["words"][planter.half]:
        name, text = entry.split("|")
        yield trial("Ordinary word that is the respondent's name", ["Testfirst", name], text, text)


def tabulate(heading: str, trials: Iterator[Trial], show: str | None) -> None:
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for kind, wrong, example in trials:
        counts[kind][wrong] += 1
        if wrong and show and re.search(show, kind) and counts[kind][True] <= 12:
            print(f"{kind}: {example[:500]}")
    rows = [[kind, f"{n.total():,}", f"{n[True] / n.total():.1%}"] for kind, n in counts.items()]
    print_table(["Kind", "Cases", heading], rows)
    print()


def real_texts(real: dict[str, list[str]]) -> None:
    rows = []
    for name, texts in real.items():
        started = time.process_time()
        masked = [Mask(["Testfirst", "Testlast"])(text) for text in texts]
        seconds, size = time.process_time() - started, sum(map(len, texts))
        marks = Counter(
            mark for text in masked for mark in re.findall(r"\[(?:name|e-mail|phone|account|contact)]", text)
        )
        listed = ", ".join(f"{count} `{mark}`" for mark, count in marks.most_common())
        rows.append([name, f"{len(texts):,}", f"{size:,}", f"{seconds:.2f}", listed])
    print_table(["Unplanted texts", "Texts", "Characters", "CPU seconds", "Marks"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with consultations/ and labelled/")
    parser.add_argument("--held-out", action="store_true", help="use the templates and sentences not tuned to")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--rounds", type=int, default=40, help="cases of each kind in each language")
    parser.add_argument("--show", metavar="PATTERN", help="print some failures of the kinds that match")
    options = parser.parse_args()
    ntrex = sorted((options.data / "labelled/ntrex").glob("??.txt"))
    news = {path.stem: path.read_text("utf-8").split("\n")[:1000] for path in ntrex}
    real = consultations(options.data)
    carriers = {code: lines[options.held_out :: 2] for code, lines in news.items()}
    carriers["en"] += [text for text in real["ai-white-paper"] + real["regulations-gov"] if text.isascii()][::10]
    planter = Planter(carriers, options.seed, options.held_out)
    tabulate("Missed", chain(misses(planter, options.rounds), translated(news, planter.half)), options.show)
    tabulate("Wrongly masked", false_alarms(planter, news, real), options.show)
    real_texts(real)
