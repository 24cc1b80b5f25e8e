"""Finding, naming and applying themes. docs/themes.md has the method."""
