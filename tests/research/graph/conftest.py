from tests.research.graph.server import bolt, graph  # noqa: F401
