"""The graph of projects, and of the organisations, calls, topics and results that they link."""
