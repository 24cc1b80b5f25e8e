"""Changing the shape of rows and records."""
