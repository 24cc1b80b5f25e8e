"""Turns a saved object into the request that Dashboards makes of it, and the reply into rows."""

import json

from shared.reporting.dashboards.boards import ndjson

SAVED = {row["id"]: row for row in map(json.loads, ndjson().splitlines())}


def source_of(saved):
    return json.loads(saved["attributes"]["kibanaSavedObjectMeta"]["searchSourceJSON"])


def state_of(saved):
    return json.loads(saved["attributes"].get("visState", '{"aggs": [], "params": {}}'))


def pattern_of(saved, reference):
    [key] = [row["id"] for row in saved["references"] if row["name"] == reference]
    return SAVED[key]["attributes"]


def rows(client, name, **chosen):
    """A row is the keys of its buckets, then its metrics. `filters` are a dashboard's, switched on."""
    saved = SAVED[name if name in SAVED else f"hemicycle-{name}"]
    source, aggs = source_of(saved), state_of(saved)["aggs"]
    index = pattern_of(saved, source["indexRefName"])["title"]
    clauses = {"filter": [], "must_not": []}
    for row in chosen.pop("filters", []):
        clauses["must_not" if row["meta"]["negate"] else "filter"].append({"exists": row["exists"]})
    clauses["filter"] += [{"match_phrase": {field: value}} for field, value in chosen.items()]
    # The panels' queries mean the same in DQL and in Lucene's syntax.
    clauses["filter"].append({"query_string": {"query": source["query"]["query"] or "*"}})
    body = {"query": {"bool": clauses}, "track_total_hits": True}
    if saved["type"] == "search":
        body |= {"size": 500, "sort": [{field: order} for field, order in saved["attributes"]["sort"]]}
        hits = client.search(index=index, body=body)["hits"]["hits"]
        return [tuple(map(hit["_source"].get, saved["attributes"]["columns"])) for hit in hits]
    metrics, buckets = ([agg for agg in aggs if (agg["schema"] == "metric") == wanted] for wanted in (True, False))
    reply = client.search(index=index, body=body | {"size": 0, "aggs": _nest(buckets, metrics)})
    assert not reply["_shards"]["failed"]
    return list(
        _flatten(reply.get("aggregations", {}) | {"doc_count": reply["hits"]["total"]["value"]}, buckets, metrics)
    )


def _nest(buckets, metrics):
    if not buckets:
        return {agg["id"]: {agg["type"]: _settings(agg)} for agg in metrics if agg["type"] != "count"}
    (agg, *inner), below = buckets, {}
    settings, params = _settings(agg), agg["params"]
    if agg["type"] == "terms":
        by = (
            params["orderAgg"]
            if params["orderBy"] == "custom"
            else {row["id"]: row for row in metrics}.get(params["orderBy"])
        )
        key = "_count" if by and by["type"] == "count" else params["orderBy"]
        settings |= {"size": params["size"], "order": {key: params["order"]}}
        settings |= {"missing": "__missing__"} if params["missingBucket"] else {}
        below = _nest([], [by] if by else [])
    else:
        settings |= {"calendar_interval": {"d": "1d", "auto": "1d"}[params["interval"]], "min_doc_count": 1}
    return {agg["id"]: {agg["type"]: settings, "aggs": below | _nest(inner, metrics)}}


def _settings(agg):
    return {"field": agg["params"]["field"], **json.loads(agg["params"].get("json", "{}"))}


def _flatten(node, buckets, metrics):
    if not buckets:
        yield tuple(node["doc_count"] if agg["type"] == "count" else node[agg["id"]]["value"] for agg in metrics)
        return
    for bucket in node[buckets[0]["id"]]["buckets"]:
        key = bucket.get("key_as_string", bucket["key"])
        yield from ((None if key == "__missing__" else key, *row) for row in _flatten(bucket, buckets[1:], metrics))
