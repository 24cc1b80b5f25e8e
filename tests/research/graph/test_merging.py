import random

import pytest
from neo4j.exceptions import ConstraintError

from shared.research.graph import merging
from shared.research.graph.merging import create_constraints, merge_projects
from shared.research.graph.schema import KEYS
from shared.research.model import Heading, Organisation, Output, Participation, Report
from tests.research.graph.counting import count_nodes
from tests.research.graph.server import contents, empty, part, project


def values(graph, statement):
    return sorted((row["value"] for row in graph.read(f"{statement} AS value")), key=repr)


def output(pid, kind="publication", **more):
    return Output(id=pid, kind=kind, pids=[pid], **more)


def test_labels_relationships_and_properties_are_euritos(graph):
    kinds = "publication", "dataset", "software", "ecproject"
    role = part("9", "coordinator", activity_type="HES", contribution=1.25, address="1 Road\nTown", website="w")
    record = project(
        "1",
        role,
        acronym="SYN",
        total_cost=12_345_678_901.23,
        funded_under=[Heading(id="HORIZON.1", title="Science")],
        topics=[Heading(id="T-1", rcn="70", title="A topic")],
        calls=[Heading(id="C-1")],
        reports=[Report(rcn="80", teaser="A teaser")],
        outputs=[output(f"doi:10.1/{kind}", kind, authors=["A"]) for kind in kinds],
    )
    assert merge_projects(graph, [record]) == 1

    labels = ["Datasets", "Ecprojects", "Organisation", "Proposal_Call", "Publication", "Report", "Software", "Topic"]
    assert values(graph, "MATCH (:Project)-[r]->(n) RETURN [labels(n)[0], type(r)]") == [
        [label, f"HAS_{label.upper()}"] for label in labels
    ]
    assert values(graph, "MATCH (n)-[r:HAS_PROJECT]->(:Project) RETURN [labels(n)[0], properties(r)]") == [
        [label, {}] for label in labels
    ]
    assert values(graph, "MATCH ()-[r:HAS_ORGANISATION]->() RETURN properties(r)") == [
        {"project_rcn": "1", "organization_id": "9", "type": "coordinator", "order": 0, "activity_type": "HES"}
        | {"contribution": 1.25, "address": "1 Road\nTown", "website": "w"}
    ]
    assert values(graph, "MATCH ()-[r:HAS_TOPIC]->() RETURN properties(r)") == [{"project_rcn": "1", "rcn": "70"}]
    assert values(graph, "MATCH (n:Project) RETURN [n.rcn, n.grant, n.acronym, n.total_cost, n.funded_under]") == [
        ["1", "101", "SYN", 12_345_678_901.23, ["Science"]]
    ]
    assert values(graph, "MATCH (n:Report) RETURN [n.rcn, n.project_rcn, n.teaser]") == [["80", "1", "A teaser"]]
    assert values(graph, "MATCH (n:Publication) RETURN [n.pid, n.authors]") == [[["doi:10.1/publication"], ["A"]]]


@pytest.mark.parametrize(("label", "key"), KEYS.items())
def test_every_key_is_enforced(graph, label, key):
    with pytest.raises(ConstraintError):
        graph.run(f"CREATE (:{label} {{{key}: '1'}}), (:{label} {{{key}: '1'}})")


def test_a_publication_is_shared_and_an_organisation_has_several_roles(graph):
    paper = output("doi:10.1/a")
    roles = part("9", "coordinator"), part("9", "thirdParty", order=1), part("9", "thirdParty", order=2)
    merge_projects(graph, [project("1", *roles, outputs=[paper])])
    merge_projects(graph, [project("2", outputs=[paper])])
    assert values(graph, "MATCH (n:Publication)-[:HAS_PROJECT]->(p) RETURN p.rcn") == ["1", "2"]
    assert values(graph, "MATCH ()-[r:HAS_ORGANISATION]->() RETURN r.order") == [0, 1, 2]
    assert {label: count for label, count in count_nodes(graph).items() if count} == {
        "Project": 2,
        "Organisation": 1,
        "Publication": 1,
    }


def test_loading_again_writes_nothing(graph, monkeypatch):
    records = [project("1", "a", "b"), project("2", part("b", name="Renamed"))]
    merge_projects(graph, records)
    before = contents(graph)
    create_constraints(graph)
    monkeypatch.setattr(graph, "write", pytest.fail)
    assert merge_projects(graph, records) == 0
    assert contents(graph) == before
    monkeypatch.undo()


def test_a_newer_record_takes_away_what_it_dropped(graph):
    older = project("1", "a", "gone", "shared", part("a", "thirdParty"), acronym="OLD", outputs=[output("doi:1")])
    newer, other = project("1", part("a", contribution=5.5), "new"), project("2", "shared")
    merge_projects(graph, [older, other])
    assert merge_projects(graph, [newer, other]) == 1
    assert values(graph, "MATCH (n:Organisation)-[:HAS_PROJECT]->(p) RETURN n.id + p.rcn") == ["a1", "new1", "shared2"]
    updated = contents(graph)
    empty(graph)
    merge_projects(graph, [newer, other])
    assert updated == contents(graph)


def test_what_others_put_in_the_database_stays(graph):
    merge_projects(graph, [project("1", "a", "b")])
    graph.run("MATCH (n:Organisation {id: 'b'}) SET n.note = 'mine' CREATE (:Note)-[:ABOUT]->(n), (:Project {x: 1})")
    create_constraints(graph)
    merge_projects(graph, [project("1", "a")])
    assert values(graph, "MATCH (:Note)-[:ABOUT]->(n) RETURN n.note") == ["mine"]
    assert values(graph, "MATCH (n:Project) RETURN count(n)") == [2]
    assert count_nodes(graph)["Project"] == 1


@pytest.mark.parametrize("remaining", [[], ["a"]])
def test_the_fullest_account_of_an_organisation_holds_until_its_project_takes_it_back(graph, remaining):
    full = Participation(organisation=Organisation(id="a", name="Full", country_code="NA"), type="participant")
    merge_projects(graph, [project("1", full)])
    merge_projects(graph, [project("2", "a")])
    assert values(graph, "MATCH (n:Organisation) RETURN [n.name, n.country_code]") == [["Full", "NA"]]
    merge_projects(graph, [project("1", *remaining), project("3", part("a", name="Later"))])
    assert values(graph, "MATCH (n:Organisation) RETURN [n.name, n.country_code]") == [["Later", None]]


@pytest.mark.parametrize("seed", range(3))
def test_order_and_batches_play_no_part(graph, monkeypatch, seed):
    chance = random.Random(seed)
    records = [
        project(
            str(rcn),
            *(part(key, name=f"Name {chance.random()}") for key in chance.sample("abcdef", 3)),
            outputs=[output(f"doi:{chance.randrange(4)}", title=chance.choice([None, "One", "Two"]))],
        )
        for rcn in range(5, 15)
    ]
    merge_projects(graph, records)
    expected = contents(graph)
    empty(graph)
    monkeypatch.setattr(merging, "CHARACTERS", 4000)
    merge_projects(graph, chance.sample(records, len(records)))
    assert contents(graph) == expected


@pytest.mark.parametrize(
    "text", ["'}) DETACH DELETE n //", '$rows `"\\', "#1:0", "007", "Ελλάδα 🇪🇺\0", "[1]", "é" * 2000]
)
def test_text_stays_text(graph, text):
    merge_projects(graph, [project("1", "7"), project("2", part(text, text, name=text), title=text)])
    found = "MATCH (p:Project {rcn: '2'})-[r:HAS_ORGANISATION]->(n) RETURN [p.title, r.type, n.id, n.name]"
    assert values(graph, found) == [[text] * 4]
    assert count_nodes(graph)["Organisation"] == 2


def test_a_project_too_large_for_one_message_is_merged(graph):
    papers = [output(f"doi:{number}", authors=["Synthetic " * 20_000]) for number in range(90)]
    merge_projects(graph, [project("1", outputs=papers)])
    assert count_nodes(graph)["Publication"] == 90


def test_a_batch_that_fails_leaves_nothing_and_can_be_repeated(graph, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(merging, "_link", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            merge_projects(graph, [project("1", "a")])
    assert contents(graph) == []
    assert merge_projects(graph, [project("1", "a")]) == 1
