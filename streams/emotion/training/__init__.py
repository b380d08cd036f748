"""Fits and measures scorers. Start at `fitting`."""
