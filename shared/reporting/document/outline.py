"""The summary from its title to its notes. It reports what was said, and draws no conclusion."""

from collections.abc import Iterator
from datetime import date, timedelta

from shared.feedback.model import Consultation
from shared.reporting.document.blocks import Block, Chart, Paragraph, Series, Table
from shared.reporting.document.charts import BLUE, MOST_BARS, bars
from shared.reporting.document.phrases import (
    commonest,
    counted,
    leading,
    number,
    percent,
    quotation,
    sentences,
)
from shared.reporting.document.questions import open_items, results
from shared.reporting.document.research import related_research
from shared.reporting.figures import Breakdown, Figures
from shared.reporting.publishing import POOLED, SMALLEST_GROUP
from shared.reporting.tabulation import NOT_GIVEN, Tabulation

SELF_SELECTED = (
    "Respondents are self-selected: they chose to take part. The figures describe their contributions, and are not"
    " representative of any wider population. This document summarises those contributions, and does not state the"
    " position of the body that held the consultation."
)
MOST_CAMPAIGNS, MOST_LETTERS = 10, 2
# Dates further apart than this are a mistake in the export, and would make a chart of empty weeks.
MOST_WEEKS = 160


def outline(consultation: Consultation, table: Tabulation, figures: Figures) -> Iterator[Block]:
    yield Paragraph(figures.title, "Title")
    yield Paragraph("Factual summary report", "Subtitle")
    yield Paragraph(SELF_SELECTED, "Notice")
    shown = figures.breakdowns
    types = _origin("The most frequent type{s} of respondent", shown["type"], "The type")
    countries = _origin("The most frequent place{s} of origin", shown["country"], "The country")
    # A respondent with no theme is still one of those whom a theme's share is of.
    overall = Breakdown(figures.responses, shown["themes"].rows)
    among = "Among those that can be shown" if shown["themes"].gaps else "In their own words"
    themes = leading(among + ", the theme{s} that respondents raised most often", overall, quoted=True)
    yield Paragraph("In brief", "Heading1")
    points = _received(table, figures), types, countries, _sent_by_campaigns(figures), themes
    yield from (Paragraph(point, "ListBullet") for point in points if point)
    if who := list(_respondents(figures, types, countries)):
        yield from (Paragraph("Who responded", "Heading1"), *who)
    if figures.campaigns:
        yield from _campaigns(figures)
    if overall.rows and len(open_items(figures)) > 1:
        yield from (Paragraph("Themes across the open questions", "Heading1"), Paragraph(themes))
        yield from bars("Respondents who raised each theme", overall, " A respondent may raise several themes.")
    yield Paragraph("Results by question", "Heading1")
    for section in figures.sections:
        yield from results(section, figures)
    yield from related_research(figures)
    yield Paragraph("How this summary was made", "Heading1")
    yield from (Paragraph(text, lead=f"{lead}. ") for lead, text in _method(consultation, figures).items())


def _origin(opening: str, breakdown: Breakdown, subject: str) -> str:
    top, unknown = (
        leading(opening, breakdown),
        sum(row.everyone or 0 for row in breakdown.rows if row.label == NOT_GIVEN),
    )
    return top + f" {subject} is not given for {percent(unknown, breakdown.base.everyone)}." * bool(top and unknown)


def _received(table: Tabulation, figures: Figures) -> str:
    """In months, since the first day and the last may each be one person's."""
    days = [f"{date.fromisoformat(day.label):%B %Y}" for day in table.variables["day"].choices if not day.aside]
    when = "" if not days else f" in {days[0]}" if days[0] == days[-1] else f" between {days[0]} and {days[-1]}"
    total = figures.responses.everyone
    return f"This summary covers {counted(total, 'response')}{when and f', received{when}'}."


def _sent_by_campaigns(figures: Figures) -> str:
    everyone, independent = figures.responses.everyone or 0, figures.responses.independent
    if everyone < SMALLEST_GROUP:
        return ""
    if independent is None:
        return f"{'All but a few' if figures.swamped else 'Some'} responses came from campaigns. Figures include them."
    if not (sent := everyone - independent):
        return "No campaign of copied responses was found."
    return (
        f"{counted(sent, 'response')} ({percent(sent, everyone)}) came from campaigns, in which many respondents send"
        " the same letter or closed answers. Figures include them unless they say otherwise."
    )


def _respondents(figures: Figures, types: str, countries: str) -> Iterator[Block]:
    shown = figures.breakdowns
    if types:
        yield from (Paragraph("By type", "Heading2"), Paragraph(types))
        yield from bars("Respondents by type", shown["type"])
    if countries:
        yield from (Paragraph("By country", "Heading2"), Paragraph(countries), _countries(shown["country"]))
    if languages := leading("The most frequent language{s}", shown["language"]):
        yield from (Paragraph("By language", "Heading2"), Paragraph(languages))
        yield from bars("Respondents by language", shown["language"])
    weeks = {date.fromisoformat(row.label): row.everyone for row in shown["day"].rows if not row.aside}
    if len(weeks) > 1 and (span := (max(weeks) - min(weeks)).days // 7) < MOST_WEEKS:
        mondays = [min(weeks) + timedelta(weeks=later) for later in range(span + 1)]
        left = sum(row.everyone or 0 for row in shown["day"].rows if row.aside)
        note = "A week is named by its Monday."
        note += f" Not shown: {counted(left, 'response')} with no date, or in a week with few." * bool(left)
        series = Series("Responses", list(map(weeks.get, mondays)), BLUE)
        yield Paragraph("Over time", "Heading2")
        years = "–".join(dict.fromkeys(str(day.year) for day in (mondays[0], mondays[-1])))
        yield Chart(
            "columns", f"Responses by week, {years}", [f"{day.day} {day:%b}" for day in mondays], [series], note
        )


def _countries(countries: Breakdown) -> Table:
    base, named = countries.base.everyone, commonest([row for row in countries.rows if not row.aside], MOST_BARS)
    rows = [["Country", "Respondents", "Share", "Per million inhabitants"]]
    for row in named:
        per_million = f"{row.weight * (row.everyone or 0):,.2f}" if row.weight else ""
        rows.append([row.label, number(row.everyone), percent(row.everyone, base), per_million])
    others = [row for row in countries.rows if row not in named]
    rest = {"Other countries": sum(row.everyone or 0 for row in others if not row.aside)}
    rest |= {row.label: row.everyone or 0 for row in others if row.aside}
    rows += [[label, number(count), percent(count, base), ""] for label, count in rest.items() if count]
    return Table("Respondents by country", rows, f"Base: {counted(base, 'respondent')}.")


def _campaigns(figures: Figures) -> Iterator[Block]:
    yield Paragraph("Campaigns", "Heading1")
    more = len(figures.campaigns) > MOST_CAMPAIGNS
    yield sentences(
        _sent_by_campaigns(figures), f"These are the {MOST_CAMPAIGNS} largest of {len(figures.campaigns):,}." * more
    )
    for rank, campaign in enumerate(figures.campaigns[:MOST_CAMPAIGNS], 1):
        yield Paragraph(f"Campaign {rank}", "Heading2")
        sent = f"{counted(campaign.size, 'respondent')} ({percent(campaign.size, figures.responses.everyone)} of all)"
        some = f"These are {MOST_LETTERS} of the texts that they shared." * (len(campaign.letters) > MOST_LETTERS)
        yield sentences(f"{sent} took part." if campaign.size else f"Its size is {POOLED.lower()}.", some)
        for letter in campaign.letters[:MOST_LETTERS]:
            yield from quotation(letter.quote, f"The campaign's answer to Q{int(letter.order)}")


def _method(consultation: Consultation, figures: Figures) -> dict[str, str]:
    notes = {}
    if found := consultation.last_import:
        aside = f"{found.set_aside:,} of them had to be set aside, for instance as empty, withdrawn or unreadable."
        rest = aside if found.set_aside else "None was set aside."
        notes["Responses"] = f"The latest export held {counted(found.read, 'row')}. {rest}"
    notes["Shares"] = "A share is of those who answered the question, unless it says otherwise. Shares are rounded."
    notes["Small groups"] = (
        f"A group of fewer than {SMALLEST_GROUP} respondents is not shown. It is counted under “{POOLED}”, with the"
        " next smallest if need be. Counts without campaigns are left out where they would give one away."
    )
    if items := open_items(figures):
        coded = any(item.coded for item in items)
        named = "An analyst's codebook names the themes of the questions that it covers. Otherwise software" * coded
        notes["Themes"] = (
            f"{named or 'Software'} found and named the themes. It also assigned the answers to them, and makes"
            " mistakes, so a theme's count is approximate. A theme is a subject, not a position for or against."
        )
        notes["Quotes"] = (
            "Quotes are respondents' own words, and may be a passage of a longer answer. They illustrate a theme, and"
            " do not speak for all who raised it. Names and contact details were masked by software. A final “…” marks"
            " a cut. Translations were made by a machine, and are marked so."
        )
    return notes
