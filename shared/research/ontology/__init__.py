"""Tier 1: the published names of fields, and the documents that carry them."""
