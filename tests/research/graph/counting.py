from shared.research.graph.measures import read_keys
from shared.research.graph.schema import KEYS


def count_nodes(graph):
    return {label: len(read_keys(graph, label)) for label in KEYS}
