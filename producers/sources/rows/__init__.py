"""The rows of imported files. Start at `pages`."""
