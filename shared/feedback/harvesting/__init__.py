"""Fetching a publication's feedback from Have Your Say, as it is served."""
