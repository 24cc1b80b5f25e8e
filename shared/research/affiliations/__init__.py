"""Affiliation strings matched to the organisations of ROR."""
