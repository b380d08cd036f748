"""Whatever joins feeling and words. Start at `episodes`, then `stories`."""
