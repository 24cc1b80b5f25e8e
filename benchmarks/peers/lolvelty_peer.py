"""EURITO's score from a real OpenSearch: one `more_like_this` search for each document."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from opensearchpy import OpenSearch

from cli.local.opensearch import OPTIMISING_OPENSEARCH
from cli.local.servers import Launch, Server
from cli.local.workspace import Workspace
from shared.connectors import search
from shared.sequences import batched

THREADS, SEARCHES_A_REQUEST = 2, 50


def _launch_for_speed(prefix: Path, workspace: Workspace, port: int) -> Launch:
    """The local server begins with a small heap to start sooner, which would handicap a peer."""
    launch = OPTIMISING_OPENSEARCH.launch(prefix, workspace, port)
    return replace(launch, command=[word for word in launch.command if not word.startswith("-Xms")])


@contextmanager
def opensearch(home: Path) -> Iterator[OpenSearch]:
    workspace = Workspace(home, Workspace.locate().cache)
    workspace.create()
    with Server(replace(OPTIMISING_OPENSEARCH, launch=_launch_for_speed), workspace, print) as server:
        server.wait()
        yield search.connect(server.url, signed=False)


class MoreLikeThis:
    def __init__(self, client: OpenSearch, name: str, rows: Sequence[Mapping[str, str]], fields: list[str]) -> None:
        self.client, self.name, self.fields, self.total = client, name, fields, len(rows)
        index = search.Index(client, name)
        mappings = {"properties": {field: {"type": "text"} for field in fields}}
        index.ensure({"settings": {"number_of_shards": 1, "number_of_replicas": 0}, "mappings": mappings})
        index.put({"_id": row["id"], **{field: row[field] for field in fields}} for row in rows)
        client.indices.refresh(index=name)
        client.indices.forcemerge(index=name, max_num_segments=1)
        client.indices.refresh(index=name)

    def scores(self, ids: Sequence[str]) -> dict[str, float | None]:
        with ThreadPoolExecutor(THREADS) as pool:
            found = [score for batch in pool.map(self._search, batched(ids, SEARCHES_A_REQUEST)) for score in batch]
        return dict(zip(ids, found, strict=True))

    def _search(self, ids: list[str]) -> list[float | None]:
        settings = {
            "fields": self.fields,
            "max_query_terms": 25,
            "min_term_freq": 1,
            "min_doc_freq": 1,
            "max_doc_freq": int(0.75 * self.total),
            "boost_terms": 1.0,
            "minimum_should_match": "30%",
            "include": True,
        }
        body = []
        for key in ids:
            query = {"more_like_this": {"like": [{"_index": self.name, "_id": key}], **settings}}
            body += [{}, {"query": query, "size": 1000, "stored_fields": "_none_", "track_total_hits": False}]
        wanted = "responses.status,responses.error,responses.hits.hits._score"
        scores = []
        for reply in self.client.msearch(body=body, index=self.name, filter_path=wanted)["responses"]:
            if "error" in reply:
                raise RuntimeError(reply["error"])
            hits = [hit["_score"] for hit in reply.get("hits", {}).get("hits", [])]
            scores.append(float(250 - 1000 * np.percentile(hits, 25) / max(hits)) if len(hits) > 1 else None)
        return scores
