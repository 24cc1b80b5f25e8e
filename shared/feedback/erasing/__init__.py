"""Removing a respondent on request, and keeping them out of later imports."""
