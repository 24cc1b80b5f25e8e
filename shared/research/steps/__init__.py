"""The steps of the research machine."""
