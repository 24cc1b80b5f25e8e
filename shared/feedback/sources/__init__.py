"""Where responses come from. Each source maps its own layout onto a `Source`; docs/sources.md describes them."""
