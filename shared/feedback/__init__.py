"""The steps of the feedback machine."""
