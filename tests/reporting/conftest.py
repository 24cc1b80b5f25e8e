import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.command import Command, write_table
from tests.reporting.pages import MARKUP, settle

LONG = "".join(f"Sentence number {number} is about trams. " for number in range(1500)).strip()


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """Markup wherever a user's text goes, with a translation, a damaged cell and a repeated row."""
    folder = tmp_path_factory.mktemp("awkward")
    texts = [f"Buses are too slow on line {line} {MARKUP}" for line in range(7)]
    texts += ["=1+1", "a\u2028b\x07", LONG, "Die Züge sind viel zu teuer für Familien.", "#NAME?"]
    header = ["id", "Organisation", "User type", f"Agree? {MARKUP}", f"=Comments {MARKUP}", "Translation", "Upload"]
    rows = [
        [f"<b>{at}", f"<i>Club {at}", "<u>Kind", ("<s>This", "<s>That")[at % 2], text, "", "<img src=x>.pdf"]
        for at, text in enumerate(texts)
    ]
    rows[10][5] = "Trains are far too dear for families."
    table = write_table(folder / "<img src=y>.csv", [header, *rows, rows[0]])
    outcome = Command(folder).analyse(table, "--title", MARKUP)
    outcome.written = texts
    return outcome


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        assert not os.environ.get("CI")
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def visit(browser):
    """Opens a report, and fails the test if the page logged an error or asked for anything."""
    context, trouble = browser.new_context(), []

    def open_page(folder, name="report.html", width=1200):
        page, address = context.new_page(), (folder / name).as_uri()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda request: request.url != address and trouble.append(request.url))
        page.goto(address)
        settle(page)
        return page

    yield open_page
    context.close()
    assert not trouble
