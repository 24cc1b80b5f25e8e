"""`hemicycle research …`. `options` is imported for `--help`, so it imports nothing slow."""
