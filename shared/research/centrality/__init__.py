"""Measures of a node's place in the graph."""
