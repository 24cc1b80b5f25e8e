"""Harvests of the sources that have an API."""
