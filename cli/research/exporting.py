"""`hemicycle research export`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

import orjson

from cli.local.bolt import BOLT, login
from cli.local.servers import Server
from cli.local.workspace import Workspace
from cli.research.stores import check_loaded, has_own_graph, research_store
from cli.terminal import say
from shared.config import Settings
from shared.connectors import documents
from shared.connectors.documents import Document
from shared.research.steps.geocoding import count_behind
from shared.research.steps.indexing import tier_1
from shared.research.store import ORGANISATIONS, PROJECTS


def export(options: Namespace) -> int:
    workspace, kind = Workspace.locate(), options.kind
    check_loaded(workspace)
    with research_store(workspace) as store:
        if kind == "set-aside":
            rows = documents.scan(store.set_aside, {})
            _print({name: row[name] for name in ("entry", "file", "line", "reason")} for row in rows)
            return 0
        if kind != "centrality":
            _print(tier_1(kind, row) for row in store.rows(kind))
        elif store.finished(PROJECTS).find_one({}, ["_id"]):
            _print(_measures(workspace))
        source = PROJECTS if kind in (ORGANISATIONS, "centrality") else kind
        if behind := count_behind(store, source):
            say(f"{behind:,} {source} are left out or out of date until the next `hemicycle research run`.")
    return 0


def _measures(workspace: Workspace) -> Iterator[Document]:
    with ExitStack() as stack:
        environment = dict(os.environ)
        if not has_own_graph():
            server = stack.enter_context(Server(BOLT, workspace, say))
            environment |= {"HEMICYCLE_GRAPH_URL": server.url, **login(workspace)}
            server.wait()
        # The driver takes a while to load, and the other exports do not need it.
        from shared.connectors.graph import connect
        from shared.research.graph.measures import read_measures

        yield from read_measures(stack.enter_context(connect(Settings.read(environment))))


def _print(rows: Iterable[Document]) -> None:
    sys.stdout.buffer.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
