"""Stores and outside services."""
