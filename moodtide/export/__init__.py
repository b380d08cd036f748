"""Writes documents and results to data files."""
