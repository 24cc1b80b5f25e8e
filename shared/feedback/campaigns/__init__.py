"""The copies and campaigns steps."""
