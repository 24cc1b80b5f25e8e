"""Fixed-width files, read by a picture of their lines."""
