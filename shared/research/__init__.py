"""Research intelligence: sources, tier 1, the graph and the indices."""
