"""Imports the dashboards, and creates their indices so that they open before the first run."""

from typing import Any

from shared.application import application
from shared.connectors.dashboards import MANAGED_PATH, Dashboards
from shared.connectors.search import Index
from shared.errors import TryAgain
from shared.feedback.index_mapping import DEFINITION
from shared.feedback.run_index import RUN_DEFINITION, RUNS
from shared.reporting.dashboards.boards import ndjson
from shared.research.ontology.maps import index_definition
from shared.research.store import ENTITIES, INDEX_PREFIX

# About four minutes, as Dashboards starts later than a new domain.
RETRIES = 9


def handler(event: dict[str, Any], context: object) -> None:
    """Deleting the stack leaves the dashboards, as it leaves the domain."""
    if event["RequestType"] == "Delete":
        return
    app = application()
    app.index.ensure(DEFINITION)
    Index(app.index.client, RUNS).ensure(RUN_DEFINITION)
    for kind in ENTITIES:
        Index(app.index.client, INDEX_PREFIX + kind).ensure(index_definition(kind))
    dashboards = Dashboards(app.settings.search_url + MANAGED_PATH, signed=app.settings.search_signed, retries=RETRIES)
    if failures := dashboards.import_objects(ndjson()).failures:
        raise TryAgain(f"Dashboards refused {len(failures)} saved objects. The first: {failures[0]}")
