"""Writes documents and results to data files. Start at `table`, then `writing`."""
