"""Readers of the research sources."""
