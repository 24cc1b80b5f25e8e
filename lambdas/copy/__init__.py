"""The copy machine's handlers."""
