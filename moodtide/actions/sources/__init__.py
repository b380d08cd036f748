"""Adds, changes and previews sources for the page. Start at `editing`."""
