"""Publishing datasets, and mirroring those of others."""
