"""Countries, their languages and their inhabitants."""
