"""An index's mappings, settings and aliases, and what of them another cluster can take."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from shared.copying.documents import Index
from shared.errors import BadInput

# What a cluster writes by itself, and refuses to be given.
RECORDED = re.compile(
    r"archived\.|index\.(uuid|creation_date|provided_name|version|history|resize|shrink|verified_\w+|remote_store"
    r"|replication\.type|routing\.allocation\.(initial_recovery|include\._tier_preference))\b"
)
# What would stop the writing, change the documents, or refer to the other cluster's nodes and policies.
LOCAL = re.compile(
    r"index\.(blocks|frozen|default_pipeline|final_pipeline|routing\.allocation|lifecycle|plugins|opendistro)\b"
)
UNWANTED = re.compile(r"(?:unknown|private index) setting \[([^\]]+)\]")
# Elasticsearch leaves vectors out of `_source` from 9.2, unless a search asks for them.
HIDDEN_VECTORS = "index.mapping.exclude_source_vectors"


@dataclass(frozen=True)
class Definition:
    name: str
    mappings: dict[str, Any]
    settings: dict[str, Any]
    aliases: dict[str, Any]
    hidden_vectors: bool

    @property
    def uuid(self) -> str:
        """The same under every address of the cluster and every alias of the index."""
        return str(self.settings["index.uuid"])


def describe(index: Index) -> Definition | None:
    """Of the index itself, also where it is named by an alias."""
    found = index.cluster.ask("GET", index.path(), ignore=[404], flat_settings="true", include_defaults="true")
    if not found:
        return None
    if not isinstance(found, dict) or not all(isinstance(each, dict) and "settings" in each for each in found.values()):
        raise BadInput(f"{index.cluster} does not describe {index.name} as an index; give its address with no index.")
    if len(found) > 1 or any(each.get("data_stream") for each in found.values()):
        names = ", ".join(sorted(found)[:10])
        raise BadInput(f"{index.name} is a data stream or stands for several indices ({names}); name one plain index.")
    [(name, about)] = found.items()
    hidden = (about.get("defaults", {}) | about["settings"]).get(HIDDEN_VECTORS) == "true"
    return Definition(name, _typeless(name, about["mappings"]), about["settings"], about.get("aliases", {}), hidden)


def check_complete(source: Definition) -> None:
    kept = source.mappings.get("_source", {})
    if kept.get("enabled") is False or kept.get("includes") or kept.get("excludes"):
        raise BadInput(f"{source.name} does not keep its documents' whole _source, so a copy would lose fields.")


def create(target: Index, source: Definition) -> list[str]:
    """Returns the names of the settings that were left out, other than the cluster's own records."""
    given = {name: value for name, value in source.settings.items() if not RECORDED.match(name)}
    settings = {name: value for name, value in given.items() if not LOCAL.match(name)}
    while True:
        try:
            target.cluster.ask("PUT", target.path(), {"settings": settings, "mappings": source.mappings})
            return sorted(given.keys() - settings.keys())
        except BadInput as error:
            # Each engine, version and plugin has settings of its own, and only the target knows which it takes.
            if not (unwanted := settings.keys() & UNWANTED.findall(str(error))):
                raise BadInput(f"{error} To choose its definition, create it and pass --into-existing.") from None
            settings = {name: value for name, value in settings.items() if name not in unwanted}


def add_aliases(target: Index, source: Definition) -> Iterator[str]:
    """Yields those that are taken. An alias on both the source and its copy would give every document twice."""
    for alias, about in source.aliases.items():
        holders = target.cluster.ask("GET", Index(target.cluster, alias).path("/_alias"), ignore=[404]) or {}
        if holders.keys() - {target.name}:
            yield alias
        elif alias != target.name:
            action = {"add": {"index": target.name, "alias": alias, **about}}
            target.cluster.ask("POST", "/_aliases", {"actions": [action]})


def _typeless(name: str, mappings: dict[str, Any]) -> dict[str, Any]:
    """Before Elasticsearch 7, the mapping stands under the name of a type."""
    types = [
        inner
        for key, inner in mappings.items()
        if isinstance(inner, dict) and key not in ("properties", "runtime", "derived", "composite", "_meta")
        if key == "_doc" or not key.startswith("_")
    ]
    if len(types) > 1:
        raise BadInput(f"{name} has several mapping types, which no current cluster can hold in one index.")
    return {key: value for key, value in types[0].items() if key != "_all"} if types else mappings
