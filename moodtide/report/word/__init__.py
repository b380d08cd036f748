"""A report as a Word file. Start at `document`."""
