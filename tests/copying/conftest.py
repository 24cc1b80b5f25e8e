import json
import secrets

import pytest
from opensearchpy import OpenSearch, helpers

from shared.config import Settings
from shared.copying.cluster import connect
from shared.copying.planning import open_run, plan
from shared.copying.request import Job
from shared.copying.transfer import Copy, copy_slice, verify
from shared.feedback.monitoring import close_abandoned
from shared.runs import CopyRun, finish
from tests.copying.faults import Proxy


class Indices:
    """A test's own source and target, on the shared server."""

    def __init__(self, url):
        self.url, self.client = url, OpenSearch(url)
        self.prefix = f"t{secrets.token_hex(4)}-"
        self.source, self.target = f"{self.prefix}source", f"{self.prefix}target"

    def fill(self, count, index=None, **definition):
        index = index or self.source
        definition.setdefault("mappings", {"properties": {"n": {"type": "integer"}}})
        self.client.indices.create(index=index, body=definition)
        if count:
            helpers.bulk(self.client, ({"_index": index, "_id": f"d{n}", "n": n} for n in range(count)))

    def content(self, index):
        self.client.indices.refresh(index=index)
        hits = self.client.search(index=index, size=5000)["hits"]["hits"]
        return sorted((hit["_id"], hit.get("_routing", ""), json.dumps(hit["_source"])) for hit in hits)

    def identical(self):
        return self.content(self.source) == self.content(self.target) != []


@pytest.fixture
def indices(opensearch):
    made = Indices(opensearch.url)
    yield made
    made.client.indices.delete(index=f"{made.prefix}*")


@pytest.fixture
def proxy(opensearch):
    with Proxy(opensearch.url) as started:
        yield started


@pytest.fixture
def copy(indices, proxy, store, files):
    """Runs the steps up to the check in this process, through the proxy, and returns the run's record."""

    def run_steps(source=(), target=(), environment=(), **options):
        close_abandoned(store, CopyRun)
        run = CopyRun(store, secrets.token_hex(4))
        ends = {
            "source": {"url": proxy.url, "index": indices.source, **dict(source)},
            "target": {"url": proxy.url, "index": indices.target, **dict(target)},
        }
        request = open_run(run, ends | {"page_size": 10} | options)
        clusters = connect(request, Settings(), dict(environment), pauses=(0,) * 6)
        slices = plan(run, request, clusters, files)
        job = Copy(run, Job.model_validate(run.record()["job"]), clusters)
        for number in range(slices.count):
            copy_slice(job, number)
            run.advance("slices", number)
        verify(job)
        finish(run)
        return run.record()

    return run_steps
