"""Handlers of the feedback machine."""
