"""Handlers of the datasets machine."""
