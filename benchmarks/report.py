"""report.html with 100,000 synthetic responses: writing it, and using it in Chromium.

The responses go straight to the page's writer, with made-up themes. Run this file alone, or as a part of run.py.
"""

import os
import random
import resource
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import Bench, print_table
from playwright.sync_api import sync_playwright

from shared.feedback.model import Consultation, OverallTheme, Question
from shared.feedback.texts import Recipe
from shared.places.countries import country_name
from shared.places.populations import populations
from shared.reporting.findings import Findings
from shared.reporting.page import write_page

SIZE = 100_000
# Closed questions, open questions, and sentences an answer.
SHAPES = {"1 open question, long texts": (0, 1, 16), "42 closed and 18 open questions": (42, 18, 2)}
SCALE = ["1 - Not important at all", "2 - Not important", "3 - Neutral", "4 - Important", "5 - Very important"]
TYPES = ["EU_CITIZEN", "COMPANY", "NGO", "BUSINESS_ASSOCIATION", "PUBLIC_AUTHORITY", "TRADE_UNION"]
THEMES = [f"Theme {number}" for number in range(25)]

# Each gives the milliseconds until what it waits for has been painted.
PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
GIVE_UP = "if (performance.now() > 120e3) throw Error('The page never got there.');"
UNTIL = "while (!({})) {{" + GIVE_UP + "await new Promise((done) => setTimeout(done, 2)); }}" + PAINTED
DRAWN = UNTIL.format("document.getElementById('responses') && !document.querySelector('[aria-busy]')")
FILTER = """const menu = document.getElementById('by-type-of-respondent');
menu.value = '0'; menu.dispatchEvent(new Event('change'));"""
SEARCH = "const form = document.getElementById('search'); form.words.value = '{}'; form.requestSubmit();"
STEPS = {
    "Filter": FILTER + DRAWN,
    "Switch": "document.getElementById('without').click();" + DRAWN,
    "Remove the filter": "document.querySelector('.chip').click();" + DRAWN,
    "Open answers": "document.querySelector('#themes button.number').click();"
    + UNTIL.format("document.querySelector('article')"),
    "First matches": SEARCH.format("ba") + UNTIL.format("document.querySelector('article mark')"),
    "Search": SEARCH.format("baba")
    + UNTIL.format("document.getElementById('reader-count').textContent.includes('matching')"),
}


def responses(questions: list[Question], length: int) -> Iterator[list[dict]]:
    chance = random.Random(1)
    syllables = [consonant + vowel for consonant in "bcdfgklmnprstv" for vowel in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(1, 4))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    sentences = [" ".join(chance.choices(words, cum_weights=weights, k=20)) + "." for _ in range(50_000)]
    countries = sorted(populations())[:40]
    for row in range(SIZE):
        code, sent = chance.choice(countries), datetime(2026, 1, 1, tzinfo=UTC) + timedelta(chance.randrange(90))
        who = {"type": chance.choice(TYPES), "country": country_name(code), "country_code": code, "date": sent}
        common = {"feedback_id": f"F{row}", "respondent": who}
        if row % 3 == 0:
            common["campaign"] = {"id": f"C-{row % 5}"}
        answers = []
        for question in questions:
            answer = {**common, "question_order": question.order, "question_type": question.type}
            if question.type.closed:
                answers.append(answer | {"text": (choice := chance.choice(SCALE)), "choices": [choice]})
            elif question is questions[-1] or chance.random() < 0.3:
                said = chance.choices(sentences, k=length)
                answer |= {"text": " ".join(said), "language": "en", "translation_status": "not_needed"}
                answer |= {"themes": chance.sample(THEMES, chance.randint(1, 3)), "novelty": chance.random()}
                answer |= {"key_phrases": [text[:12] for text in said], "entities": [("OTHER", said[0][:4])]}
                answers.append(answer | {"sentiment": chance.choice(["positive", "neutral", "negative"])})
        yield answers


def write(path: Path, closed: int, opened: int, length: int) -> tuple[float, int]:
    """CPU seconds, less those of making the responses, and the most memory."""
    headers = [f"Matrix {row // 6}: Row {row}" for row in range(closed)] + [f"Open {row}" for row in range(opened)]
    questions = [
        Question(key=text, order=f"{at + 1:03}", header=text, type="SINGLE_CHOICE" if at < closed else "FREE_TEXT")
        for at, text in enumerate(headers)
    ]
    orders = [question.order for question in questions[closed:]]
    overall = [OverallTheme(label=label, parts=[(order, label) for order in orders]) for label in THEMES]
    consultation = Consultation(id="synthetic", questions=questions, overall_themes=overall)
    blank = {"size": SIZE // 15, "countries": [], "first_date": None, "last_date": None, "letters": [], "blocks": []}
    findings = Findings({}, [blank | {"campaign_id": f"C-{number}"} for number in range(5)])
    recipe = Recipe(detector="none", translator=None, analyser="none", encoder="none")
    started = time.process_time()
    Counter(map(len, responses(questions, length)))
    made = time.process_time()
    write_page(path, consultation, responses(questions, length), findings, recipe, Counter())
    return time.process_time() - made - (made - started), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def use(path: Path) -> list[float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        page = browser.new_page()
        page.goto(path.as_uri(), wait_until="commit")
        times = [page.evaluate(f"async () => {{ {DRAWN} return performance.now(); }}")]
        page.wait_for_load_state()
        times.append(page.evaluate("performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"))
        timed = "async () => {{ const start = performance.now(); {} return performance.now() - start; }}"
        return times + [page.evaluate(timed.format(step)) for step in STEPS.values()]


def report(bench: Bench | None = None) -> None:
    rows = []
    for name, shape in SHAPES.items():
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
            path = Path(folder, "report.html")
            seconds, memory = apart.submit(write, path, *shape).result()
            written = [f"{path.stat().st_size / 1e6:.0f} MB", f"{seconds:.0f} s, {memory / 1e6:.0f} MB"]
            rows.append([name, *written, *(f"{milliseconds:,.0f} ms" for milliseconds in use(path))])
    print_table([f"{SIZE:,} responses", "File", "Writing", "Drawn", "Texts loaded", *STEPS], rows)


if __name__ == "__main__":
    report()
