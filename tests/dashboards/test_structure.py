import json
import re
from itertools import product

from shared.reporting.dashboards.boards import saved_objects
from shared.research.store import ENTITIES
from tests.dashboards.panels import SAVED, pattern_of, source_of, state_of

DESCRIBED = {"title", "description", "version", "kibanaSavedObjectMeta"}
ATTRIBUTES = {
    "index-pattern": ("7.6.0", {"title", "fields"}),
    "search": ("7.9.3", DESCRIBED | {"columns", "sort", "hits"}),
    "visualization": ("7.10.0", DESCRIBED | {"visState", "uiStateJSON"}),
    "dashboard": ("7.9.3", DESCRIBED | {"hits", "panelsJSON", "optionsJSON", "timeRestore"}),
}
BARS = {"metric": 9, "segment": 1, "group": 3, "split": 1}
MOST = {
    "table": {"metric": 9, "bucket": 9},
    "metric": {"metric": 9, "group": 1},
    "histogram": BARS,
    "horizontal_bar": BARS,
}


def test_ids_are_stable_and_each_reference_is_used_and_leads_to_an_earlier_object():
    assert len(SAVED) == len(saved_objects())
    boards = [key.removeprefix("hemicycle-") for key, row in SAVED.items() if row["type"] == "dashboard"]
    assert boards[:5] == ["overview", "questions", "campaigns", "attachments", "monitoring"]
    assert boards[5:] == [f"research-{kind}" for kind in ENTITIES]
    earlier = set()
    for row in SAVED.values():
        version, names = ATTRIBUTES[row["type"]]
        assert row["migrationVersion"] == {row["type"]: version}
        assert names <= set(row["attributes"])
        used = re.findall(r'RefName\\": \\"([^\\]+)', json.dumps(row["attributes"]))
        assert sorted(used) == sorted(reference["name"] for reference in row["references"])
        assert {(reference["type"], reference["id"]) for reference in row["references"]} <= earlier
        assert set(re.findall(r"#/view/([\w-]+)", str(row))) <= set(SAVED)
        earlier.add((row["type"], row["id"]))


def test_panels_fill_the_grid_without_overlapping():
    for row in SAVED.values():
        cells = []
        for panel in json.loads(row["attributes"].get("panelsJSON", "[]")):
            x, y, w, h, i = map(panel["gridData"].get, "xywhi")
            assert i == panel["panelIndex"]
            cells += product(range(x, x + w), range(y, y + h))
        assert sorted(cells) == list(product(range(48), range(len(cells) // 48)))


def test_each_panel_names_only_fields_of_its_pattern_and_keeps_consultations_apart():
    for row in SAVED.values():
        if row["type"] not in ("search", "visualization") or not row["references"]:
            continue
        pattern, state = pattern_of(row, row["references"][0]["name"]), state_of(row)
        fields = {field["name"]: field["aggregatable"] for field in json.loads(pattern["fields"])}
        named = re.findall(r"([\w.]+):", source_of(row)["query"]["query"]) + row["attributes"].get("columns", [])
        assert set(named) <= set(fields)
        grouped = [agg["params"]["field"] for agg in state["aggs"] if agg["type"] != "count"]
        grouped += [control["fieldName"] for control in state["params"].get("controls", [])]
        assert all(fields[name] for name in grouped)
        parts = [agg["schema"] for agg in state["aggs"]]
        assert all(parts.count(part) <= MOST[state["type"]][part] for part in parts)
        if parts and pattern["title"] == "feedbacks":
            assert state["aggs"][parts.count("metric")]["params"]["field"] == "consultation_id"
