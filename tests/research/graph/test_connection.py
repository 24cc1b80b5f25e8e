import json

import boto3
import psutil
import pytest
from moto import mock_aws

from cli.local.bolt import BOLT, login
from cli.local.servers import Server, free_port
from cli.local.workspace import Workspace
from shared.config import Settings
from shared.connectors import aws
from shared.connectors.graph import connect
from shared.errors import BadInput, TryAgain
from shared.research.graph.merging import create_constraints, merge_projects
from tests.research.graph.counting import count_nodes
from tests.research.graph.server import project, settings_of


def test_the_server_listens_on_loopback_only_and_keeps_its_password_private(bolt):
    [java] = psutil.Process(bolt.keeper.pid).children()
    assert {row.laddr.ip for row in java.net_connections() if row.status == "LISTEN"} == {"127.0.0.1"}
    assert login(bolt.workspace)["HEMICYCLE_GRAPH_PASSWORD"] not in " ".join(java.cmdline()) + bolt.log.read_text()
    assert (bolt.workspace.home / "graph").stat().st_mode & 0o077 == 0


def test_what_was_written_outlives_a_killed_server(tmp_path, cache):
    workspace = Workspace(tmp_path / "a 'wörk' space", cache)
    workspace.create()
    for rcn in 1, 2:
        with Server(BOLT, workspace, print) as server:
            server.wait()
            with connect(settings_of(server)) as graph:
                create_constraints(graph)
                assert merge_projects(graph, [project("1", "a"), project(str(rcn), "a")]) == 1
                assert count_nodes(graph) | {"Project": rcn, "Organisation": 1} == count_nodes(graph)
            psutil.Process(server.keeper.pid).children()[0].kill()


def test_a_secret_gives_the_address_and_the_login(bolt):
    user, password = login(bolt.workspace).values()
    secret = {"url": bolt.url, "username": user, "password": password, "database": "hemicycle"}
    aws.client.cache_clear()
    with mock_aws():
        boto3.client("secretsmanager").create_secret(Name="graph", SecretString=json.dumps(secret))
        with connect(Settings(graph_secret="graph")) as graph:
            assert list(graph.read("RETURN $n AS n", n=1)) == [{"n": 1}]
    aws.client.cache_clear()


def test_a_wrong_password_is_bad_input(bolt):
    with (
        connect(settings_of(bolt, HEMICYCLE_GRAPH_PASSWORD="wrong")) as graph,
        pytest.raises(BadInput, match="password"),
    ):
        create_constraints(graph)


@pytest.mark.parametrize("url", ["", "127.0.0.1:7687", "http://127.0.0.1", "bolt://me:hush@127.0.0.1", "bolt://[::1"])
def test_an_unusable_address_is_bad_input_and_is_not_quoted(url):
    with pytest.raises(BadInput, match="address") as raised:
        connect(Settings(graph_url=url))
    assert "hush" not in str(raised.value)


def test_a_server_that_is_down_may_be_tried_again():
    with connect(Settings(graph_url=f"bolt://127.0.0.1:{free_port()}")) as graph, pytest.raises(TryAgain):
        count_nodes(graph)
