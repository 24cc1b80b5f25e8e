"""The workspace's research stores, for commands that read them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from cli.local.database import open_database
from cli.local.workspace import Workspace
from shared.errors import BadInput
from shared.feedback.store import Store
from shared.research.store import TIER_0, ResearchStore


def check_loaded(workspace: Workspace) -> None:
    if not workspace.research.joinpath(TIER_0).exists():
        raise BadInput(f"No research is loaded in {workspace.home}; start with `hemicycle research load`.")


def check_finished(store: ResearchStore) -> None:
    if not store.revision():
        raise BadInput("What is loaded is not ready yet; `hemicycle research run` makes it so.")


def has_own_graph() -> bool:
    """Whether the user names a server, which then takes the local one's place."""
    return bool(os.environ.get("HEMICYCLE_GRAPH_URL") or os.environ.get("HEMICYCLE_GRAPH_SECRET"))


@contextmanager
def research_store(workspace: Workspace) -> Iterator[ResearchStore]:
    with open_database(workspace) as database:
        Store(database).check_format()
        yield ResearchStore(database)
