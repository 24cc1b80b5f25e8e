"""The research machine's handlers."""
