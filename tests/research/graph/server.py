"""One graph server for all tests, and synthetic projects to put in it."""

import pytest

from cli.local.bolt import BOLT, login
from cli.local.servers import Server
from cli.local.workspace import Workspace
from shared.config import Settings
from shared.connectors.graph import connect
from shared.research.graph.merging import create_constraints
from shared.research.model import Organisation, Participation, Project


def settings_of(server, **more):
    return Settings.read({"HEMICYCLE_GRAPH_URL": server.url, **login(server.workspace), **more})


def part(organisation, role="participant", *, name=None, **more):
    named = Organisation(id=organisation, name=name or f"Synthetic {organisation}")
    return Participation(organisation=named, type=role, **more)


def project(rcn, *organisations, **more):
    parts = [part(each) if isinstance(each, str) else each for each in organisations]
    return Project(id=rcn, grant=f"10{rcn}", participations=parts, **more)


def empty(graph):
    graph.run("MATCH (n) DETACH DELETE n")


def contents(graph):
    """Every node and relationship, with its properties."""
    nodes = graph.read("MATCH (n) RETURN labels(n) AS labels, properties(n) AS properties")
    ends = "coalesce(a.id, a.rcn) AS start, coalesce(b.id, b.rcn) AS finish"
    links = graph.read(f"MATCH (a)-[r]->(b) RETURN {ends}, type(r) AS type, properties(r) AS properties")
    return sorted(repr(row | {"properties": sorted(row["properties"].items())}) for row in [*nodes, *links])


@pytest.fixture(scope="session")
def bolt(tmp_path_factory, cache):
    workspace = Workspace(tmp_path_factory.mktemp("bolt"), cache)
    workspace.create()
    with Server(BOLT, workspace, print) as server:
        server.wait()
        yield server


@pytest.fixture
def graph(bolt):
    with connect(settings_of(bolt)) as graph:
        create_constraints(graph)
        yield graph
        empty(graph)
