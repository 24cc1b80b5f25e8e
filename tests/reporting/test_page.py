"""report.html in a real browser, against answers.jsonl."""

import random
import re
from collections import Counter

import pytest
from axe_playwright_python.sync_playwright import Axe

from shared.reporting import packing, phrases
from shared.reporting.findings import Findings
from shared.reporting.page import write_page
from shared.reporting.tabulation import UNTHEMED, type_name
from tests.letters import OWN
from tests.reporting.made_up import consultation, response
from tests.reporting.pages import MARKUP, RECIPE, bars, choose, listed, open_all, search, settle


def labels(answer):
    return answer["closed_answer_texts"] or answer["themes"] or [UNTHEMED[answer["theme_status"]]]


def ids(answers, wanted):
    return {answer["feedback_id"] for answer in answers if wanted(answer)}


def chose(order, label):
    return lambda answer: answer["question_order"] == order and label in labels(answer)


def shown(page, order):
    """A question's counts, from its bars or from the numbers under its matrix."""
    grid = page.evaluate(
        """(order) => { const row = document.querySelector(`.grid tr[data-key="${order}"]`);
        return row && [...row.querySelectorAll('td')].map((cell) =>
          [row.closest('table').rows[0].cells[cell.cellIndex].textContent, Number(cell.firstChild.textContent)]) }""",
        order,
    )
    return +Counter(dict(grid) if grid else bars(page, order))


def assert_shows(page, answers, among):
    open_all(page)
    answers = [answer for answer in answers if answer["feedback_id"] in among]
    people = {answer["feedback_id"]: answer for answer in answers}.values()
    assert page.inner_text("#responses") == str(len(among)) != "0"
    assert bars(page, "country") == Counter(row["feedback_country"] for row in people)
    if any(row["respondent_type"] for row in people):
        assert bars(page, "type") == Counter(type_name(row["respondent_type"]) for row in people)
    raised = {(label, row["feedback_id"]) for row in answers for label in row["consultation_themes"] or ()}
    assert bars(page, "themes") == Counter(label for label, _ in raised)
    for order in {answer["question_order"] for answer in answers}:
        asked = [answer for answer in answers if answer["question_order"] == order]
        assert shown(page, order) == Counter(label for answer in asked for label in labels(answer))
        tones = Counter(row["freetext_sentiment"].capitalize() for row in asked if row["freetext_sentiment"])
        assert +Counter(bars(page, f"{order}.sentiment")) == tones


@pytest.fixture
def made_up(tmp_path, monkeypatch):
    """300 responses in many blocks. Companies say yes, and the others mostly no."""
    monkeypatch.setattr(packing, "BLOCK_BYTES", 500)
    monkeypatch.setattr(phrases, "MOST_CANDIDATES", 40)
    asked, chance, responses = consultation(), random.Random(1), []
    for at in range(300):
        kind = ("COMPANY", "NGO", "EU_CITIZEN")[at % 3]
        choice = "Yes" if kind == "COMPANY" or chance.random() < 0.2 else "No"
        responses.append(response(asked, at, f"Answer {at} of kind {at % 7}x", choice, type=kind))
        responses[-1][1] |= {"key_phrases": [f"only {at}", f"Kind {at % 7}x"], "entities": []}
    write_page(tmp_path / "report.html", asked, responses, Findings({}, []), RECIPE, Counter())
    return responses


def test_every_filter_gives_the_counts_of_the_answers(visit, example):
    page, answers = visit(example.out), example.answers
    assert_shows(page, answers, ids(answers, bool))
    theme = next(iter(bars(page, "themes")))
    filters = [
        ("Type of respondent", "EU citizen", lambda row: row["respondent_type"] == "EU_CITIZEN"),
        ("Country", "Germany", lambda row: row["feedback_country"] == "Germany"),
        ("Language", "German", lambda row: row["freetext_language_code"] == "de"),
        ("Theme", theme, lambda row: theme in (row["consultation_themes"] or ())),
    ]
    for name, option, wanted in filters:
        choose(page, name, option)
        assert_shows(page, answers, ids(answers, wanted))
        page.locator(".chip").click()
    choose(page, *filters[0][:2])
    choose(page, "Question", "Q1. How do you usually travel? (select all that apply)")
    choose(page, "Its answer or theme", "Bus")
    assert_shows(page, answers, ids(answers, chose("001", "Bus")) & ids(answers, filters[0][2]))
    page.get_by_label("Remove All filters").click()
    assert page.inner_text("#showing") == "All 68 responses"


def test_one_switch_leaves_out_campaigns(visit, campaigns):
    page = visit(campaigns.out)
    assert_shows(page, campaigns.answers, ids(campaigns.answers, bool))
    assert page.inner_text("#in-campaigns") == "26"
    page.get_by_label("Leave out campaigns").check()
    settle(page)
    assert_shows(page, campaigns.answers, ids(campaigns.answers, lambda row: not row["campaign_id"]))
    assert page.locator(".campaign").count() == 0


def test_a_campaign_has_its_letter_origin_timing_and_additions(visit, campaigns):
    page = visit(campaigns.out)
    open_all(page)
    text = page.locator(".campaign").first.inner_text()
    assert all(words in text for words in ("14 senders", "lime trees", "1 March 2026 to 14 March", *OWN.values()))
    assert bars(page, "country", ".campaign") == {"Ireland": 7, "Germany": 7}
    page.get_by_text("Read all 3 additions").click()
    assert set(listed(page)) == set(OWN)


def test_charts_are_drawn_to_scale_and_in_the_order_of_the_scale(visit, example, campaigns):
    page = visit(example.out)
    for row in page.locator("#q001 tbody tr").all():
        drawn = row.locator(".bar").bounding_box()["width"] / row.locator(".track").bounding_box()["width"]
        assert drawn == pytest.approx(int(row.locator(".count").inner_text()) / 68, abs=0.01)
    page = visit(campaigns.out)
    assert page.locator(".legend li").all_inner_texts() == ["Poor", "Fair", "Good", "Very good", "Excellent"]
    row = page.locator('.matrix tr[data-key="001"]')
    poor, fair, *others = (part.bounding_box() for part in row.locator(".stack span").all())
    assert fair["x"] + fair["width"] / 2 == pytest.approx(row.locator("i").bounding_box()["x"], abs=1)
    share = len(ids(campaigns.answers, chose("001", "Poor"))) / 67
    assert poor["width"] / sum(part["width"] for part in (poor, fair, *others)) == pytest.approx(share, abs=0.01)
    assert row.locator(".low").inner_text() == f"{share:.0%}"


def test_every_count_opens_as_many_responses(visit, example, campaigns):
    for outcome in example, campaigns:
        page = visit(outcome.out)
        open_all(page)
        pairs = page.evaluate(
            """() => [...document.querySelectorAll('#chapters button.number')]
            .filter((count) => /^\\d+$/.test(count.textContent))
            .map((count) => (count.click(), [count.textContent, byId('reader-count').textContent]))"""
        )
        assert len(pairs) > 50
        assert all(status.startswith(f"{count} response") for count, status in pairs)


def test_a_count_leads_to_its_own_answers_by_keyboard(visit, example):
    page = visit(example.out)
    count = page.locator("#q005 tr", has_text="Yes").locator("button")
    count.focus()
    page.keyboard.press("Enter")
    agreeing = ids(example.answers, chose("005", "Yes"))
    assert sorted(listed(page)) == sorted(agreeing)
    page.keyboard.press("Escape")
    assert count.evaluate("(count) => count === document.activeElement")
    page.keyboard.press("Space")
    page.get_by_role("button", name="Show the report for only these").press("Enter")
    settle(page)
    assert_shows(page, example.answers, agreeing)


def test_quotes_are_from_the_theme_and_the_selection(visit, example):
    page = visit(example.out)
    choose(page, "Language", "English")
    open_all(page)
    english = [row for row in example.texts if row["question_order"] == "004" and row["freetext_language_code"] == "en"]
    themes = page.locator('[data-key="004"] tr:has(> th[scope=row]):has(+ .below blockquote)').all()
    assert len(themes) > 3
    for theme in themes:
        members = {row["freetext_answer"] for row in english if theme.locator("th").inner_text() in row["themes"]}
        assert set() < set(theme.locator("+ tr .words").all_inner_texts()) <= members


def test_search_finds_words_and_phrases_in_any_case_and_without_accents(visit, example):
    page = visit(example.out)
    for typed, pattern in (
        ("CYCLE lanes", "(?=.*cycle).*lanes"),
        ('"air pollution"', "air pollution"),
        ("ZDRAVJU onesnazen", "Onesnažen"),
    ):
        expected = ids(example.texts, lambda row: re.search(pattern, row["freetext_answer"], re.I))  # noqa: B023
        assert set(search(page, typed)) == expected != set()
    assert page.locator("mark").all_inner_texts() == ["Onesnažen", "zdravju"]
    assert search(page, "(.*[\\ ^-") == []
    assert search(page, "SYNTHETIC-07") == ["SYNTHETIC-07"]


def test_search_and_phrases_reach_every_block_and_keep_to_the_filter(visit, made_up, tmp_path):
    page = visit(tmp_path)
    open_all(page)
    assert bars(page, "002.phrases") == Counter(f"kind {at % 7}x" for at in range(300))
    choose(page, "Type of respondent", "NGO")
    assert search(page, "3x") == [f"r{at}" for at in range(300) if at % 7 == 3 and at % 3 == 1]
    assert search(page, "kind") == [f"r{at}" for at in range(1, 300, 3)]


def test_a_difference_between_groups_leads_to_its_answers(visit, made_up, tmp_path):
    page = visit(tmp_path)
    line = page.locator("#differences li").first
    assert re.search(r"Company: 100% \(100 of 100\) answered “Yes”, against \d\d% \(\d\d of 200\)", line.inner_text())
    open_all(page)
    assert page.locator("#q001 .differences li").first.inner_text() in line.inner_text()
    line.locator("button").nth(2).click()
    others = [row for row, _ in made_up if row["text"] == "Yes" and row["respondent"]["type"] != "COMPANY"]
    assert listed(page) == [row["feedback_id"] for row in others]


def test_a_translation_stands_beside_its_original_and_is_marked(visit, awkward):
    page = visit(awkward.out)
    assert search(page, "dear families") == ["<b>10"]
    original, english = page.locator("#reader .pair > div").all()
    assert original.inner_text().split("\n\n") == ["Original, in German", awkward.written[10]]
    assert english.inner_text().split("\n\n") == ["Machine translation", "Trains are far too dear for families."]
    assert original.bounding_box()["y"] == english.bounding_box()["y"]


def test_the_method_says_what_was_set_aside_and_damaged(visit, awkward):
    page = visit(awkward.out)
    text = page.inner_text("#method")
    assert "13 rows of <img src=y>.csv: 12 analysed and 1 set aside" in text
    assert "1: an exact repeat of another row" in text
    assert "MiniLM" in text
    page.locator("[data-state=damaged] button").click()
    assert listed(page) == ["<b>11"]


@pytest.mark.parametrize("name", ["report.html", "report-public.html"])
def test_markup_stays_text(visit, awkward, name):
    page = visit(awkward.out, name)
    if name == "report.html":
        page.click("#responses button")
        assert len(listed(page)) == 12
    open_all(page)
    text = page.locator("body").inner_text()
    assert all(words in text for words in (f"Agree? {MARKUP}", f"=Comments {MARKUP}", "<u>Kind", "<s>This"))
    if name == "report.html":
        assert all(words in text for words in (awkward.written[0], "<b>3", "<i>Club 3", "<img src=x>.pdf"))
    assert (page.title(), page.inner_text("h1"), page.locator("img, u, s, i:not(:empty)").count()) == (
        MARKUP,
        MARKUP,
        0,
    )


@pytest.mark.parametrize("name", ["report.html", "report-public.html"])
def test_it_passes_axe_and_fits_a_phone(visit, campaigns, name):
    page = visit(campaigns.out, name, 360)
    open_all(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.set_viewport_size({"width": 1200, "height": 900})
    if name == "report.html":
        choose(page, "Country", "Ireland")
        open_all(page)
    assert not (found := Axe().run(page)).violations_count, found.generate_report()


def test_the_differences_and_the_dialog_pass_axe(visit, made_up, tmp_path):
    page = visit(tmp_path)
    assert not (found := Axe().run(page, "#differences")).violations_count, found.generate_report()
    search(page, '"answer 29"')
    open_all(page)
    assert not (found := Axe().run(page)).violations_count, found.generate_report()


def test_print_has_the_figures_and_the_selection_but_no_controls(visit, campaigns):
    page = visit(campaigns.out)
    choose(page, "Country", "Ireland")
    page.get_by_label("Leave out campaigns").check()
    page.emulate_media(media="print")
    assert re.fullmatch(r"\d+ of 67 responses, without campaigns\s+Country: Ireland", page.inner_text(".toolbar"))
    assert page.locator(".matrix").is_visible()
