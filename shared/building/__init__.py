"""Recipes, and the stages that take them from a source to a published dataset."""
