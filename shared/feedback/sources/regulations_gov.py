"""The bulk CSV of regulations.gov, which lists a docket's own documents among the comments."""

import re

from shared.errors import BadInput
from shared.feedback.model import About, Metadata, QuestionType, Role, fold
from shared.feedback.privacy.words import ORGANISATION, is_like_a_person, is_ordinary
from shared.feedback.sources.markup import typed_text
from shared.feedback.sources.source import Source

# Every other column describes the document, and is ignored.
FIELDS: dict[str, Role] = {
    "documentid": Metadata.ID,
    "comment": QuestionType.FREE_TEXT,
    "attachmentfiles": QuestionType.FILE_UPLOAD,
    "contentfiles": QuestionType.FILE_UPLOAD,
    "iswithdrawn": Metadata.STATUS,
    "country": Metadata.COUNTRY,
    "organizationname": Metadata.ORGANISATION,
    "category": Metadata.RESPONDENT_TYPE,
    **dict.fromkeys(("title", "firstname", "lastname", "submitterrepresentative"), Metadata.NAME),
    **dict.fromkeys(("zippostalcode", "representativesaddress", "representativeaddress"), Metadata.CONTACT),
}
DOCKET_COLUMNS = {"docketid", "agencyid", "documenttype", "commentondocumentid", "iswithdrawn", "trackingnumber"}
SENDER = re.compile(r"(?:public )?comments? (?:from|(?:submitted )?by):? (\S+, \S+$|[^,(;]+)", re.I)


def map_docket(source: Source) -> bool:
    places = source.places()
    if "documentid" not in places or len(DOCKET_COLUMNS & places.keys()) < 2:
        return False
    if "comment" not in places:
        raise BadInput(f"{source.name} lists a docket without its comments; use the bulk download of regulations.gov.")
    source.label, source.kind, source.date_order = "a regulations.gov docket", "REGULATIONS_GOV", "mdy"
    source.about = About(id=source.only_value(places.get("docketid")))

    def cell(cells: list[str], header: str) -> str:
        return cells[places[header]] if header in places else ""

    def refusal(cells: list[str]) -> str | None:
        if fold(cell(cells, "documenttype")).rstrip("s") not in ("", "public submission"):
            return "a document of the agency, and no comment"
        return "withdrawn at its source" if fold(cell(cells, "iswithdrawn")) in ("true", "yes", "y", "1") else None

    def tidy(cells: list[str]) -> list[str]:
        cells[places["comment"]] = typed_text(cell(cells, "comment"))
        if "title" in places:
            cells[places["title"]] = _sender(cell(cells, "title"), cell(cells, "organizationname"))
        return cells

    source.refusal = refusal
    source.rewrite(tidy)
    source.declare_named(FIELDS, rest=Metadata.IGNORE)
    comments = [cells for cells in source.cells() if not refusal(cells)]
    # Agencies may post a comment weeks after it came.
    dates = "receiveddate" if all(cell(cells, "receiveddate") for cells in comments) else "posteddate"
    source.declare({places[dates]: Metadata.DATE} if dates in places else {})
    if not any(cell(cells, "contentfiles") for cells in comments) and "contentfiles" in places:
        source.declare({places["contentfiles"]: Metadata.IGNORE})
    copies = [int(count) for cells in comments if (count := cell(cells, "duplicatecomments")).isdecimal()]
    if masses := [count for count in copies if count > 1]:
        source.notes.append(
            f"The agency says that {len(masses):,} of the comments stand for {sum(masses):,}. Each is counted once."
        )
    return True


def _sender(title: str, organisation: str) -> str:
    """An organisation's name is made of ordinary words, which must not be masked."""
    name = found[1].strip() if (found := SENDER.match(title)) else ""
    turned = " ".join(reversed(name.split(", ")))
    rare = len(name.split()) <= 3 and not any(map(is_ordinary, turned.split())) and not ORGANISATION.search(name)
    return name if (rare or is_like_a_person(turned)) and fold(name) not in fold(organisation) else ""
