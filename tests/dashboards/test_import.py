"""The commands, against a stand-in."""

import json

import pytest

from cli.main import run
from shared.reporting.dashboards.boards import ndjson, saved_objects
from tests.standins.dashboards import BASE, Dashboards

ALL = {(row["type"], row["id"]): json.loads(json.dumps(row)) for row in saved_objects()}


def dashboards(*arguments):
    return run(["dashboards", *map(str, arguments)])


def test_an_import_signs_in_to_a_tenant_waits_for_the_server_and_can_be_repeated(monkeypatch, capsys):
    monkeypatch.setenv("HEMICYCLE_DASHBOARDS_USER", "analyst")
    monkeypatch.setenv("HEMICYCLE_DASHBOARDS_PASSWORD", "hasło:€")
    with Dashboards("analyst:hasło:€", starting=1) as server:
        for page in "", "/", "/app/home#/":
            assert dashboards("import", server.url + BASE + page, "--tenant", "global") == 0
    assert server.tenants == {"global": ALL}
    assert f"{len(ALL)} saved objects imported, 0 refused" in capsys.readouterr().err


def test_a_signature_covers_the_upload():
    with Dashboards("signed") as server:
        assert [dashboards("import", server.url + BASE, *more) for more in ([], ["--sigv4"])] == [2, 0]
    assert server.tenants == {"private": ALL}


def test_objects_that_were_refused_under_status_200_are_named(capsys):
    with Dashboards(refused=["hemicycle-campaigns"]) as server:
        assert dashboards("import", server.url + BASE) == 3
    said = capsys.readouterr().err
    assert "dashboard hemicycle-campaigns: unknown, Forbidden" in said
    assert f"{len(ALL) - 1} saved objects imported, 1 refused" in said


def test_edits_are_exported_and_can_be_imported_elsewhere(tmp_path, capsysbinary):
    assert (dashboards("export"), capsysbinary.readouterr().out) == (0, ndjson())
    with Dashboards() as first, Dashboards() as second:
        dashboards("import", first.url + BASE)
        first.tenants["private"]["dashboard", "hemicycle-overview"]["attributes"]["title"] = "Ours"
        assert dashboards("export", first.url + BASE, "--out", tmp_path / "saved") == 0
        assert dashboards("import", second.url + BASE, "--file", tmp_path / "saved") == 0
    assert second.tenants == first.tenants != {"private": ALL}


@pytest.mark.parametrize(
    ("address", "more", "message"),
    [
        ("{url}", [], "ends in /_dashboards"),
        ("{host}", [], "has to look like"),
        ("http://analyst:secret@{host}", [], "no user name or password"),
        ("{url}/_dashboards", ["--tenant", "a\r\nb"], "plain ASCII"),
        ("{url}/_dashboards", ["--file", "absent.ndjson"], "does not exist"),
        ("{url}/_dashboards", ["--file", __file__], "HTTP 400"),
    ],
)
def test_a_mistake_is_named(address, more, message, capsys):
    with Dashboards() as server:
        assert dashboards("import", address.format(url=server.url, host=server.url[7:]), *more) == 2
    said = capsys.readouterr().err
    assert message in said
    assert "secret" not in said
    assert not any(server.tenants.values())
