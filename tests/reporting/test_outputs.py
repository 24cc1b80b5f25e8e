"""The report in a real browser, and the workbook in a real reader."""

import os
import shutil
import zipfile
from collections import Counter

import pytest
from playwright.sync_api import sync_playwright
from python_calamine import CalamineWorkbook

from tests.command import Command, write_table

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script>'
LONG = "".join(f"Sentence number {number} is about trams. " for number in range(1500)).strip()
AWKWARD = [
    f"Buses are too slow {MARKUP}",
    f"Buses are very slow {MARKUP}",
    "=1+1",
    "<r><t>x</t></r>",
    "a\u2028b\x07",
    LONG,
]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    rows = [["id", f"=Comments {MARKUP}"], *enumerate(AWKWARD)]
    return Command(folder).analyse(write_table(folder / "t.csv", rows), "--title", MARKUP)


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        assert not os.environ.get("CI")
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


def open_report(browser, outcome, width=1200):
    page = browser.new_page(viewport={"width": width, "height": 900})
    page.fetched = []
    page.on("request", lambda request: page.fetched.append(request.url))
    page.goto((outcome.out / "report.html").as_uri())
    return page


def sheet(outcome, name):
    book = CalamineWorkbook.from_path(outcome.out / "answers.xlsx")
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python()


def test_the_report_shows_the_counts_of_the_answers(browser, example):
    page = open_report(browser, example)
    assert [page.inner_text(f"#{name}") for name in ("responses", "answers", "free-text")] == ["68", "360", "88"]
    choices = Counter(
        text for row in example.answers if row["question_order"] == "001" for text in row["closed_answer_texts"]
    )
    for row in page.locator("#q001 tr").all():
        count = choices.pop(row.locator("th").inner_text())
        assert row.locator(".value").first.inner_text() == str(count)
        drawn = row.locator(".bar").bounding_box()["width"] / row.locator("td").first.bounding_box()["width"]
        assert drawn == pytest.approx(count / 68, abs=0.01)
    assert not choices
    assert page.fetched == [page.url]


def test_a_theme_opens_to_quotes_from_its_own_answers(browser, example):
    answers = [answer for answer in example.texts if answer["question_order"] == "004"]
    themes = open_report(browser, example).locator("#q004 .theme").all()
    assert len(themes) == len({theme for answer in answers for theme in answer["themes"]}) > 3
    for theme in themes[1:]:
        members = [row["freetext_answer"] for row in answers if theme.locator(".label").inner_text() in row["themes"]]
        theme.locator("summary").click()
        assert theme.locator("summary b").inner_text() == str(len(members))
        assert set(theme.locator("blockquote p").all_inner_texts()) <= set(members)


def test_a_theme_across_questions_counts_each_respondent_once(browser, example):
    raised = {(label, row["feedback_id"]) for row in example.texts for label in row["consultation_themes"]}
    shown = open_report(browser, example).locator("#overall .theme > summary").all()
    counts = {row.locator(".label").text_content(): int(row.locator("b").text_content()) for row in shown}
    assert counts == Counter(label for label, _ in raised)


def test_one_switch_gives_the_counts_without_campaigns(browser, campaigns):
    page = open_report(browser, campaigns)
    assert page.inner_text("#in-campaigns") == "26"
    assert "Please withdraw the plan" in page.locator(".campaign blockquote").first.inner_text()
    rated = [row for row in campaigns.answers if row["question_order"] == "001"]
    everyone = Counter(row["closed_answer_texts"][0] for row in rated)
    independent = Counter(row["closed_answer_texts"][0] for row in rated if not row["campaign_id"])
    for label, counts in ("All 67 responses", everyone), ("The 41 outside campaigns", independent):
        page.get_by_label(label).check()
        rows = page.locator(".question:visible table").first.locator("tr").all()
        assert {row.locator("th").inner_text(): int(row.locator(".value").first.inner_text()) for row in rows} == counts
    assert [1, "Rate this: A", "Poor", everyone["Poor"], 67, independent["Poor"], 41] in sheet(
        campaigns, "Closed questions"
    )


def test_the_report_fits_a_phone(browser, example, campaigns):
    for outcome in example, campaigns:
        assert open_report(browser, outcome, 375).evaluate("document.documentElement.scrollWidth") <= 375


def test_markup_stays_text_in_the_report(browser, awkward):
    page = open_report(browser, awkward)
    assert (page.title(), page.locator("img, script").count()) == (MARKUP, 0)
    assert any(MARKUP in quote for quote in page.locator("blockquote").all_text_contents())


def test_the_workbook_has_a_row_for_each_respondent_and_true_summaries(example):
    header, *rows = sheet(example, "Responses")
    column = header.index("Q4. What should change first in your city?")
    asked = [answer for answer in example.texts if answer["question_order"] == "004"]
    assert {row[0]: row[column] for row in rows} == {row["feedback_id"]: row["freetext_answer"] for row in asked}
    agreeing = sum(answer["closed_answer_texts"] == ["Yes"] for answer in example.answers)
    assert [5, "Should drivers pay to enter the city centre?", "Yes", agreeing, 68, agreeing, 68] in sheet(
        example, "Closed questions"
    )


def test_text_is_neither_cut_nor_made_a_formula_in_any_file(awkward):
    assert [answer["freetext_answer"] for answer in awkward.answers] == AWKWARD
    cells = [row[6] for row in sheet(awkward, "Responses")[1:]]
    assert [cell.strip() for cell in cells[:4]] == AWKWARD[:4]
    assert cells[5].partition(" [continued")[0] + "".join(row[2] for row in sheet(awkward, "Long texts")[1:]) == LONG
    with zipfile.ZipFile(awkward.out / "answers.xlsx") as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())
    assert "'=Comments" in (awkward.out / "codebook.csv").read_text()
