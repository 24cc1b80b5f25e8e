"""Reading and driving a report in Chromium."""

from playwright.sync_api import expect

from shared.feedback.texts import Recipe

RECIPE = Recipe(detector="d", translator=None, analyser="a", encoder="e")
MARKUP = '</script><img src=x onerror="document.title=1"><!--<script>document.title=2</script>'


def settle(page):
    expect(page.locator("[aria-busy]")).to_have_count(0, timeout=15_000)


def choose(page, label, option):
    if not page.locator("#filters").is_visible():
        page.get_by_role("button", name="Filter", exact=True).click()
    page.locator("#filters").get_by_label(label, exact=True).select_option(label=option)
    settle(page)


def open_all(page):
    """Every list in full and every disclosure open, two deep."""
    for _ in range(2):
        page.evaluate("document.querySelectorAll('main .more[aria-expanded=false]').forEach((more) => more.click())")
        page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; each.load() })")
    settle(page)


def bars(page, key, within="main"):
    """The first chart of that variable, as its counts by label. Withheld ones are None."""
    rows = page.evaluate(
        """(selector) => [...document.querySelector(selector)?.querySelectorAll('tr:has(> .count)') ?? []]
        .map((row) => [row.cells[0].textContent, row.querySelector('.count').textContent])""",
        f'{within} table[data-key="{key}"]',
    )
    return {label: None if count == "withheld" else int(count.replace(",", "")) for label, count in rows}


def listed(page):
    """The ids of all the responses in the dialog, after paging through it."""
    expect(page.locator("#reader-count")).not_to_contain_text("Searching")
    settle(page)
    while (more := page.get_by_role("button", name="Show the next")).is_visible():
        more.click()
        settle(page)
    return page.locator("#reader article").evaluate_all("(cards) => cards.map((card) => card.dataset.id)")


def search(page, words):
    page.keyboard.press("Escape")
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")
    return listed(page)
