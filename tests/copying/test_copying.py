"""The copy's steps against a real OpenSearch."""

import json
import random
from base64 import b64encode

import boto3
import pytest
from moto import mock_aws

from shared.connectors import aws
from shared.copying.planning import open_run
from shared.errors import BadInput, CountMismatch, TryAgain
from shared.feedback.monitoring import close_abandoned
from shared.runs import CopyRun


def test_a_copy_has_the_documents_routing_mappings_and_settings(indices, proxy, copy):
    client = indices.client
    properties = {"n": {"type": "integer"}, "code": {"type": "keyword"}, "rest": {"type": "object", "enabled": False}}
    analysis = {"analyzer": {"plain": {"type": "custom", "tokenizer": "whitespace"}}}
    mappings = {"dynamic": "strict", "_meta": {"by": "x"}, "properties": properties}
    indices.fill(40, mappings=mappings, settings={"number_of_shards": 3, "refresh_interval": -1, "analysis": analysis})
    odd = '{\n"code": 1.10, "rest": {"_source": {"big": 123456789012345678901234567890.5, "t": "é\\n\\"_source\\":"}}}'
    client.index(index=indices.source, id='a/"_source": ü', body=odd)
    for routing in "abcdef":
        client.index(index=indices.source, id="routed", body={"code": routing}, routing=routing)
    client.indices.put_settings(index=indices.source, body={"blocks.write": True, "default_pipeline": "absent"})

    record = copy()

    assert indices.identical()
    assert len(indices.content(indices.target)) == record["read"] == record["written"] == record["number_items"] > 42
    assert client.count(index=indices.target, q="code:1.10")["count"] == 1
    assert any(b"123456789012345678901234567890.5" in request.body for request in proxy.sent("_bulk"))
    source, target = (client.indices.get(index=name)[name] for name in (indices.source, indices.target))
    assert source["mappings"] == target["mappings"]
    differing = {
        name for name, value in source["settings"]["index"].items() if target["settings"]["index"].get(name) != value
    }
    assert differing == {"uuid", "creation_date", "provided_name", "blocks", "default_pipeline"}
    assert record["notes"] == {"settings": "Settings left out: index.blocks.write, index.default_pipeline."}
    assert len(record["slices"]) == 4


def test_full_pages_end_with_no_empty_write_and_no_open_scroll(indices, proxy, copy):
    indices.fill(30)
    copy(slices=1)
    assert [request.body.count(b"\n") for request in proxy.sent("_bulk")] == [20, 20, 20]
    assert [request.method for request in proxy.sent("/_search/scroll")] == ["POST", "POST", "DELETE"]
    assert indices.client.indices.stats(index=indices.source)["_all"]["total"]["search"]["scroll_current"] == 0


def test_an_empty_index_is_copied(indices, copy):
    indices.fill(0)
    assert copy()["result"] == "SUCCEEDED"
    assert indices.content(indices.target) == []


def test_an_alias_is_copied_with_its_filter_and_stays_with_the_source(indices, copy):
    alias = f"{indices.prefix}low"
    indices.fill(30, aliases={alias: {"filter": {"range": {"n": {"lt": 20}}}}})
    record = copy(source={"index": alias}, query="n:>=5")
    assert {key for key, *_ in indices.content(indices.target)} == {f"d{n}" for n in range(5, 20)}
    assert list(indices.client.indices.get_alias(name=alias)) == [indices.source]
    assert alias in record["notes"]["aliases"]


def test_aliases_that_are_free_lead_to_the_copy_once_it_is_whole(indices, proxy, copy):
    indices.fill(5)
    aliases = {f"{indices.prefix}live": {"filter": {"term": {"n": 1}}, "index_routing": "a", "is_write_index": True}}

    def as_if_elsewhere(request):
        status, body = proxy.forward(request)
        if request.path.startswith(f"/{indices.source}?"):
            return status, {indices.source: json.loads(body)[indices.source] | {"aliases": aliases}}
        return status, body

    proxy.answer = as_if_elsewhere
    copy()
    assert indices.client.indices.get_alias(index=indices.target)[indices.target]["aliases"] == aliases
    assert proxy.requests[-1].path == "/_aliases"


def test_an_index_is_never_copied_onto_itself(indices, proxy, copy):
    alias = f"{indices.prefix}alias"
    indices.fill(3, aliases={alias: {}})
    for source, target in (indices.source, None), (alias, indices.source), (indices.source, alias):
        for url in proxy.url, indices.url:
            with pytest.raises(BadInput, match="the source itself"):
                copy({"index": source}, {"index": target, "url": url}, into_existing=True, prune=True)
    assert not proxy.sent("_bulk")


def test_an_unrelated_index_is_written_only_on_request_and_refusals_are_named(indices, copy):
    indices.fill(0, mappings={"properties": {"n": {"type": "keyword"}}})
    for key, value in ("good", 1), ("bad", "private words"):
        indices.client.index(index=indices.source, id=key, body={"n": value})
    indices.fill(3, indices.target)
    with pytest.raises(BadInput, match="--into-existing"):
        copy()
    assert len(indices.content(indices.target)) == 3

    record = copy(into_existing=True)

    assert (record["result"], record["set_aside"], record["number_items"]) == ("PARTIAL", 1, 4)
    assert record["problems"] == ["The target refused the document bad (mapper_parsing_exception)."]
    assert "3 documents that the source lacks" in record["notes"]["others"]
    assert "private words" not in str(record)


def test_a_later_copy_writes_only_changes_and_deletes_only_on_request(indices, copy):
    indices.fill(25, mappings={"dynamic": "strict", "properties": {"n": {"type": "integer"}}})
    assert copy(limit=12)["number_items"] == 12
    assert copy()["written"] == 13
    indices.client.indices.put_mapping(index=indices.source, body={"properties": {"new": {"type": "keyword"}}})
    indices.client.index(index=indices.source, id="d1", body={"new": "x"})
    indices.client.delete(index=indices.source, id="d2")
    indices.client.delete(index=indices.target, id="d3")

    record = copy()
    assert (record["result"], record["written"], record["number_items"]) == ("PARTIAL", 2, 25)
    assert "--prune" in record["problems"][0]

    record = copy(prune=True)
    assert (record["result"], record["written"]) == ("SUCCEEDED", 0)
    assert indices.identical()


def test_busy_clusters_and_small_request_limits_lose_nothing(indices, proxy, copy):
    indices.fill(60)
    chance = random.Random(1)

    def troubled(request):
        if chance.random() < 0.2:
            return chance.choice([None, (429, {}), (503, b"<html>")])
        if "_bulk" not in request.path:
            return proxy.forward(request)
        if len(lines := request.body.splitlines(keepends=True)) > 12:
            return 413, b""
        if len(lines) == 2:
            return proxy.forward(request)
        status, body = proxy.forward(request, b"".join(lines[2:]))
        put_off = {"index": {"status": 429, "error": {"type": "rejected_execution_exception"}}}
        return status, {"errors": True, "items": [put_off, *json.loads(body)["items"]]}

    proxy.answer = troubled
    assert copy()["result"] == "SUCCEEDED"
    assert indices.identical()


@pytest.mark.parametrize("fault", ["lost page", "expired scroll", "failed shard"])
def test_a_broken_scroll_is_noticed_and_the_next_try_finishes(indices, proxy, copy, fault):
    indices.fill(35)

    def once(request):
        if request.path != "/_search/scroll":
            return proxy.forward(request)
        proxy.answer = proxy.forward
        if fault == "expired scroll":
            indices.client.clear_scroll(scroll_id=json.loads(request.body)["scroll_id"])
        status, body = proxy.forward(request)
        return None if fault == "lost page" else (status, body.replace(b'"successful":1', b'"successful":0'))

    proxy.answer = once
    with pytest.raises(TryAgain):
        copy(slices=1)
    assert copy()["written"] < 35
    assert indices.identical()


def test_the_count_catches_writes_that_were_only_acknowledged(indices, proxy, copy):
    indices.fill(1)
    accepted = 200, {"items": [{"index": {"status": 201}}]}
    proxy.answer = lambda request: accepted if "_bulk" in request.path else proxy.forward(request)
    with pytest.raises(CountMismatch, match="holds 0 of the source's documents, not 1"):
        copy()


def test_a_target_that_allows_no_writing_stops_the_copy(indices, copy):
    indices.fill(3)
    copy(limit=1)
    indices.client.indices.put_settings(index=indices.target, body={"blocks.write": True})
    with pytest.raises(BadInput, match="allows no writing"):
        copy()


def test_a_source_that_grew_meanwhile_is_reported(indices, proxy, copy):
    indices.fill(3)

    def growing(request):
        if "_bulk" in request.path:
            indices.client.index(index=indices.source, id="late", body={"n": 9})
        return proxy.forward(request)

    proxy.answer = growing
    assert copy()["problems"] == ["The source now has 4 documents, and 3 were read; copy it again."]


def test_the_replies_of_elasticsearch_6_and_its_own_settings_are_taken(indices, proxy, copy):
    indices.fill(15)

    def older(request):
        status, body = proxy.forward(request)
        reply = json.loads(body)
        if request.path.startswith(f"/{indices.source}?"):
            about = reply[indices.source]
            about["mappings"] = {"article": about["mappings"] | {"_all": {"enabled": False}}}
            about["settings"] |= {"index.lifecycle.name": "old", "index.xpack.watcher.template.version": "9"}
        elif "hits" in reply:
            reply["hits"] = {"total": 15, "hits": [hit | {"_type": "article"} for hit in reply["hits"]["hits"]]}
        return status, reply

    proxy.answer = older
    record = copy(target={"url": indices.url}, slices=1)
    assert indices.identical()
    assert record["notes"]["settings"].endswith("index.lifecycle.name, index.xpack.watcher.template.version.")
    mappings = indices.client.indices.get_mapping(index=f"{indices.prefix}*")
    assert mappings[indices.source] == mappings[indices.target]


def test_vectors_that_elasticsearch_9_hides_are_asked_for(indices, proxy, copy):
    indices.fill(2)

    def newer(request):
        status, body = proxy.forward(request, request.body.replace(b'{"exclude_vectors": false}', b"true"))
        return status, body.replace(b'"defaults":{', b'"defaults":{"index.mapping.exclude_source_vectors":"true",')

    proxy.answer = newer
    copy()
    assert json.loads(proxy.sent("/_search?")[0].body)["_source"] == {"exclude_vectors": False}


def test_what_cannot_be_copied_is_refused_before_a_target_is_made(indices, proxy, copy):
    both, lossy = f"{indices.prefix}both", f"{indices.prefix}lossy"
    indices.fill(1, aliases={both: {}})
    indices.fill(1, lossy, aliases={both: {}}, mappings={"_source": {"excludes": ["n"]}})
    for options, message in [
        ({"source": {"index": "absent"}}, "has no index or alias absent"),
        ({"source": {"index": both}}, "several indices"),
        ({"source": {"index": lossy}}, "would lose fields"),
        ({"source": {"index": "a*"}}, "one index or alias"),
        ({"target": {"url": "localhost:9200"}}, "a cluster's address"),
        ({"source": {"url": f"{indices.url}/{indices.source}"}}, "may not be the cluster's own"),
        ({"slices": 0}, "slices"),
        ({"query": "n:("}, "Failed to parse query"),
        ({"novelty": {"text": ["n"]}}, "no text field n"),
        ({"test": True, "prune": True}, "prune"),
    ]:
        with pytest.raises(BadInput, match=message):
            copy(**options)
    for reply, message in ((200, b"<html>"), "does not answer as"), ((401, {}), "SOURCE_USERNAME"):
        proxy.answer = lambda _, reply=reply: reply
        with pytest.raises(BadInput, match=message):
            copy()
    assert not indices.client.indices.exists(index=indices.target)


def test_each_cluster_gets_only_its_own_credentials_and_none_is_stored(indices, proxy, copy, store):
    indices.fill(1)
    environment = {"HEMICYCLE_COPY_SOURCE_USERNAME": "reader", "HEMICYCLE_COPY_SOURCE_PASSWORD": "hush-1"}
    with mock_aws():
        aws.client.cache_clear()
        secret = json.dumps({"url": proxy.url, "api_key": "hush-2"})
        boto3.client("secretsmanager").create_secret(Name="hemicycle/copy/a", SecretString=secret)
        copy(target={"secret": "hemicycle/copy/a"}, environment=environment)
        with pytest.raises(BadInput, match="must have the url"):
            copy(target={"secret": "hemicycle/copy/a", "url": indices.url})
    aws.client.cache_clear()
    assert {request.headers["authorization"] for request in proxy.sent(indices.target)} == {"ApiKey hush-2"}
    basic = f"Basic {b64encode(b'reader:hush-1').decode()}"
    assert {request.headers["authorization"] for request in proxy.sent(indices.source)} == {basic}
    for given in {"url": proxy.url.replace("//", "//reader:hush-3@")}, {"password": "hush-4"}:
        with pytest.raises(BadInput) as refusal:
            copy(source=given)
        assert "hush" not in str(refusal.value)
    database = store.monitoring.database
    assert "hush" not in str([list(database[name].find()) for name in database.list_collection_names()])


def test_an_empty_input_repeats_the_last_whole_copy(indices, copy, store):
    assert open_run(CopyRun(store, "first"), {}) is None
    indices.fill(3)
    copy(query="n:1")
    copy(test=True)
    close_abandoned(store, CopyRun)
    request = open_run(CopyRun(store, "scheduled"), {})
    assert (request.source.index, request.query, request.test) == (indices.source, "n:1", False)
