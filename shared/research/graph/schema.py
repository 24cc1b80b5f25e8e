"""EURITO's labels, keys, relationships and properties, and how a project's record becomes them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from shared.research.model import Part, Project

Properties = dict[str, Any]
FORMAT_VERSION = 1
# Other nodes in the same database may have the same labels.
OURS = "n.format_version IS NOT NULL"
PROJECT, ORGANISATION = "Project", "Organisation"
OUTPUTS = {
    "publication": "Publication",
    "dataset": "Datasets",
    "software": "Software",
    "ecproject": "Ecprojects",
    "deliverable": "Deliverable",
    "patent": "Patent",
    "other": "Result",
}
# The relationship that leads from a project to each label. HAS_PROJECT leads back.
RELATIONSHIPS = {
    label: f"HAS_{label.upper()}" for label in (ORGANISATION, "Topic", "Proposal_Call", "Report", *OUTPUTS.values())
}
KEYS = {PROJECT: "rcn"} | dict.fromkeys(RELATIONSHIPS, "id")
PROJECT_FIELDS = {
    *("grant", "acronym", "title", "objective", "project_description", "framework", "funding_scheme", "status"),
    *("start_date_code", "end_date_code", "ec_contribution", "total_cost", "website"),
}


class Link(NamedTuple):
    """A relationship from a project, and what the project's record says of the node at its end."""

    label: str
    id: str
    node: Properties
    relationship: Properties


def project_properties(project: Project) -> Properties:
    programmes = [programme.title or programme.id for programme in project.funded_under]
    return project.model_dump(include=PROJECT_FIELDS) | {"funded_under": programmes or None}


def links(project: Project) -> Iterator[Link]:
    origin = {"project_rcn": project.id}
    for part in project.participations:
        organisation = part.organisation
        role = _properties(part, "organisation") | origin | {"organization_id": organisation.id}
        yield Link(ORGANISATION, organisation.id, _properties(organisation), role)
    for label, headings in ("Topic", project.topics), ("Proposal_Call", project.calls):
        for heading in headings:
            yield Link(label, heading.id, _properties(heading), origin | {"rcn": heading.rcn})
    for report in project.reports:
        yield Link("Report", f"{project.id}/{report.rcn}", _properties(report) | origin, {})
    for output in project.outputs:
        node = _properties(output, "kind", "pids") | origin | {"pid": output.pids or [output.id]}
        yield Link(OUTPUTS[output.kind], output.id, node, {})


def _properties(part: Part, *omitted: str) -> Properties:
    """What is unknown is None, which removes the value that a node had."""
    return {name: None if value == [] else value for name, value in part if name not in ("id", *omitted)}
