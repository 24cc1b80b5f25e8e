"""The `hemicycle` command."""
