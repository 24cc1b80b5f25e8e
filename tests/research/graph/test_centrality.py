import random

import igraph
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.errors import BadInput
from shared.research.centrality import collaboration, job
from shared.research.centrality.betweenness import Core
from shared.research.graph.measures import read_measures
from shared.research.graph.merging import merge_projects
from shared.research.model import Heading, Output
from tests.research.graph.server import empty, part, project


@st.composite
def graphs(draw):
    """With hubs, leaves, loops, repeated edges and lone nodes, and often with more than one block of sources."""
    chance, count = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(1, 150))
    edges = (chance.random((draw(st.integers(0, 4 * count)), 2)) ** draw(st.integers(1, 3)) * count).astype(np.int64)
    if draw(st.booleans()):
        edges = edges[edges.sum(axis=1) % 2 == 1]
    return edges, count


def betweenness(edges, count, *visits):
    core, values = Core.of(edges, count), np.zeros(count)
    values[core.nodes] = sum(map(core.share, core.shards(*visits)))
    return values


def oracle(graph):
    return pytest.approx(graph.betweenness(directed=False, cutoff=3), rel=1e-10)


@given(graphs(), st.sampled_from([1, 10**9]))
def test_betweenness_is_igraphs_however_it_is_sharded(graph, visits):
    edges, count = graph
    assert betweenness(edges, count, visits) == oracle(igraph.Graph(count, edges.tolist()).simplify())


@given(graphs())
def test_betweenness_is_igraphs_on_euritos_graph_with_its_reverse_relationships(graph):
    edges, count = graph
    single = igraph.Graph(count, edges.tolist()).simplify().get_edgelist()
    assert betweenness(edges, count) == oracle(igraph.Graph(count, single + [pair[::-1] for pair in single]))


def test_only_paths_of_up_to_three_edges_count():
    assert betweenness(np.array([(n, n + 1) for n in range(6)]), 7).tolist() == [0, 2, 3, 3, 3, 2, 0]


@given(graphs())
def test_the_collaboration_measures_agree_with_igraph(graph):
    participations, count = graph
    ties = collaboration.network(participations, count)
    projects = [{row[0] for row in participations.tolist() if row[1] == member} for member in range(count)]
    shared = {(a, b): len(projects[a] & projects[b]) for a in range(count) for b in range(a)}
    weights = {pair: weight for pair, weight in shared.items() if weight}
    peer = igraph.Graph(count, list(weights), edge_attrs={"weight": list(weights.values())})
    assert collaboration.degrees(ties).tolist() == peer.degree()
    assert collaboration.pagerank(ties) == pytest.approx(peer.pagerank(weights="weight"), rel=1e-6)

    found = igraph.VertexClustering(peer, collaboration.communities(ties).tolist())
    assert found.sizes() == sorted(found.sizes(), reverse=True)
    assert all(community.is_connected() for community in found.subgraphs())
    if weights:
        random.seed(0)
        best = peer.community_multilevel("weight").modularity
        assert peer.modularity(found.membership, "weight") > best - 0.05


def test_planted_communities_are_found():
    chance = random.Random(0)
    groups = [range(0, 30), range(30, 50), range(50, 60)]
    rows = [(n, member) for n in range(90) for member in chance.sample(groups[n % 3], 6)] + [(90, 0), (90, 59)]
    found = collaboration.communities(collaboration.network(np.array(rows), 60))
    assert found.tolist() == [number for number, group in enumerate(groups) for _ in group]


def test_an_absurd_consortium_is_refused_before_its_pairs_are_made():
    with pytest.raises(BadInput, match="5,000,000,000 pairs"):
        collaboration.network(np.array([(0, member) for member in range(100_000)]), 100_000)


def measure(graph, files, **options):
    for shard in reversed(range(job.plan(graph, files, "job/", **options))):
        job.compute(files, "job/", shard)
    return job.join(graph, files, "job/")


def test_the_job_writes_igraphs_values_whatever_the_order_of_loading(graph, files):
    chance = random.Random(1)
    records = [
        project(
            str(rcn),
            # Organisations' ids are also projects' rcns, and some have two roles.
            *(part(str(chance.randrange(60)), order=order) for order in range(chance.randrange(6))),
            topics=[Heading(id=f"T{chance.randrange(8)}")],
            outputs=[Output(id=f"doi:{chance.randrange(90)}", kind="software")],
        )
        for rcn in range(40)
    ]
    merge_projects(graph, records)
    changed = measure(graph, files, visits=1)
    assert len(files.versions("job/")) > 5
    rows = list(read_measures(graph))
    ends = "RETURN 'Project' + p.rcn AS project, labels(n)[0] + n.id AS other"
    peer = igraph.Graph.TupleList(tuple(row.values()) for row in graph.read(f"MATCH (p:Project)-->(n) {ends}"))
    found = {row["label"] + row["id"]: row["betw"] for row in rows}
    assert [found[name] for name in peer.vs["name"]] == oracle(peer.simplify())
    assert changed == len(rows) == peer.vcount()
    assert measure(graph, files) == 0

    empty(graph)
    merge_projects(graph, reversed(records))
    measure(graph, files)
    assert list(read_measures(graph)) == rows


def test_measures_follow_the_graph(graph, files):
    assert measure(graph, files) == 0
    merge_projects(graph, [project("1", "a", "b"), project("2", "b", "c"), project("3")])
    measure(graph, files)
    assert [row["degree"] for row in read_measures(graph, ["Organisation"])] == [1, 2, 1]
    merge_projects(graph, [project("2", "c")])
    measure(graph, files)
    assert [(row["id"], row["betw"], row.get("degree"), row.get("community")) for row in read_measures(graph)] == [
        ("1", 1, None, None),
        ("2", 0, None, None),
        ("3", 0, None, None),
        ("a", 0, 1, 0),
        ("b", 0, 1, 0),
        ("c", 0, 0, 1),
    ]


def test_nothing_is_written_while_a_shard_is_missing(graph, files):
    merge_projects(graph, [project("1", "a", "b")])
    job.plan(graph, files, "job/")
    job.compute(files, "job/", 0)
    with pytest.raises(FileNotFoundError):
        job.join(graph, files, "job/")
    assert {row["betw"] for row in read_measures(graph)} == {None}
