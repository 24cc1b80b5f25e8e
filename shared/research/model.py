"""The records that sources yield. Names are EURITO's where it had one; days are `YYYY-MM-DD`, countries ISO alpha-2."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

OutputKind = Literal["publication", "dataset", "software", "ecproject", "deliverable", "patent", "other"]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Record(Part):
    """`id` is unique within `kind`."""

    kind: ClassVar[str]
    id: str = Field(min_length=1, max_length=500)

    def stated(self) -> dict[str, Any]:
        """The fields that the source spoke of. They replace those stored under the same id, and leave the others."""
        return self.model_dump(mode="json", exclude_unset=True)


class Written(Record):
    """A record with prose in the fields `texts`, the title first. A `language` of None has yet to be detected."""

    texts: ClassVar[tuple[str, ...]]
    language: str | None = None
    # The language of each text that differs from the record's.
    languages: dict[str, str] = {}
    translated: bool = False

    def foreign(self) -> dict[str, tuple[str, str | None]]:
        """By field, each text that is not known to be English, with its language."""
        found = {name: (getattr(self, name), self.languages.get(name, self.language)) for name in self.texts}
        return {name: pair for name, pair in found.items() if pair[0] and pair[1] != "en" and not self.translated}

    def in_english(self, translations: dict[str, str]) -> Self:
        return self.model_copy(update={**translations, "translated": True}) if translations else self


class SetAside(NamedTuple):
    file: str
    line: int
    reason: str


class Place(Part):
    """`nuts` runs from level 0 down to the finest that is known."""

    city: str | None = None
    country_code: str | None = None
    latitude: float | None = Field(default=None, ge=-90, le=90)
    longitude: float | None = Field(default=None, ge=-180, le=180)
    nuts: list[str] = []
    nuts_edition: str | None = None


class Organisation(Place):
    """`id` is the participant identification code, or `name:` and a hash of name and country where there is none."""

    id: str
    name: str
    short_name: str | None = None
    country_name: str | None = None
    vat_number: str | None = None


class Participation(Part):
    """Unique in its project by organisation, `type` (the role) and `order`."""

    organisation: Organisation
    type: str
    order: int = 0
    activity_type: str | None = None
    contribution: float | None = None
    net_contribution: float | None = None
    total_cost: float | None = None
    sme: bool | None = None
    address: str | None = None
    website: str | None = None


class Heading(Part):
    """A topic, call or programme. `id` is its code, as the bulk tables give no `rcn`."""

    id: str
    title: str | None = None
    rcn: str | None = None


class Report(Part):
    rcn: str
    title: str | None = None
    teaser: str | None = None
    summary: str | None = None
    work_performed: str | None = None
    final_results: str | None = None


class Output(Part):
    """`pids` are spelled `scheme:value`, the best first, and end with the source's own. `id` is the best."""

    id: str
    kind: OutputKind
    pids: list[str] = []
    title: str | None = None
    authors: list[str] = []
    publisher: str | None = None
    year: int | None = None
    url: str | None = None


class Links(Part):
    participations: list[Participation] = []
    calls: list[Heading] = []
    topics: list[Heading] = []
    funded_under: list[Heading] = []
    reports: list[Report] = []
    outputs: list[Output] = []
    fields_of_science: list[str] = []
    website: str | None = None


class Project(Written, Links):
    """`id` is the record number (rcn): unlike `grant`, it is unique. Money is in euros."""

    kind = "projects"
    texts = ("title", "project_description", "objective")
    grant: str
    acronym: str | None = None
    title: str | None = None
    objective: str | None = None
    project_description: str | None = None
    framework: str | None = None
    funding_scheme: str | None = None
    status: str | None = None
    start_date_code: str | None = None
    end_date_code: str | None = None
    ec_contribution: float | None = None
    total_cost: float | None = None
    keywords: list[str] = []

    @property
    def link(self) -> str:
        return f"https://cordis.europa.eu/project/id/{self.grant}"


class Addition(Record, Links):
    """What a side table or OpenAIRE says of a grant. It may come before its project, or without it."""

    kind = "additions"
    grant: str = Field(max_length=100)


class Institute(Place):
    """`id` is the address that ROR gave it, or else OpenAlex's."""

    id: str
    name: str


class Findings(Part):
    """`fields_of_study` are paths from domain to topic, and `affiliations` texts that name no known institute yet."""

    citation_count: int | None = None
    normalised_citation: float | None = None
    fields_of_study: list[list[str]] = []
    institutes: list[Institute] = []
    affiliations: list[str] = []


class Article(Written, Findings):
    kind = "articles"
    texts = ("title", "abstract")
    title: str | None = None
    abstract: str | None = None
    authors: list[str] = []
    categories: list[str] = []
    created: str | None = None
    updated: str | None = None
    doi: str | None = None
    deleted: bool = False

    @property
    def link(self) -> str:
        return f"https://arxiv.org/abs/{self.id}"


class Work(Record, Findings):
    """What OpenAlex says of the article with this id."""

    kind = "works"


class Patent(Written):
    """A DOCDB family. Applications and their offices are in the order of filing."""

    kind = "patents"
    texts = ("title", "abstract")
    title: str | None = None
    abstract: str | None = None
    appln_id: list[str] = []
    appln_auth: list[str] = []
    earliest_filing_date: str | None = None
    earliest_filing_year: int | None = None
    nb_citing_docdb_fam: int | None = None
    ipc: list[str] = []
    nace2: list[str] = []
    tech: list[str] = []
    ctry: list[str] = []
    nuts: list[str] = []
    is_eu: bool = True


class Company(Written, Place):
    kind = "companies"
    texts = ("short_description", "long_description")
    name: str
    short_description: str | None = None
    long_description: str | None = None
    aliases: list[str] = []
    address: str | None = None
    region: str | None = None
    state_code: str | None = None
    state_name: str | None = None
    category_list: list[str] = []
    category_groups_list: list[str] = []
    country_mentions: list[str] = []
    investor_names: list[str] = []
    roles: list[str] = []
    primary_role: str | None = None
    status: str | None = None
    parent_id: str | None = None
    employee_count: str | None = None
    num_exits: int | None = None
    num_funding_rounds: int | None = None
    total_funding_usd: float | None = None
    founded_on: str | None = None
    closed_on: str | None = None
    last_funding_on: str | None = None
    updated_at: str | None = None
    homepage_url: str | None = None
    cb_url: str | None = None
    facebook_url: str | None = None
    linkedin_url: str | None = None
    twitter_url: str | None = None


class Institution(Record, Place):
    """A ROR record. `names` has every name but the acronyms, and `related` the ids under each type of relationship."""

    kind = "institutions"
    name: str
    names: list[str] = []
    acronyms: list[str] = []
    region: str | None = None
    status: str = "active"
    types: list[str] = []
    grid: str | None = None
    website: str | None = None
    related: dict[str, list[str]] = {}


KINDS: dict[str, type[Record]] = {
    model.kind: model for model in (Project, Addition, Article, Work, Patent, Company, Institution)
}


def enrich(article: Article, works: Iterable[Work]) -> Article:
    """The article with what OpenAlex found. Its own affiliations stay where OpenAlex has none."""
    found = {name: value for work in works for name, value in work if name != "id" and value not in (None, [])}
    return article.model_copy(update=found)
