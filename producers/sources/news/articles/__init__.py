"""Finds the article in a page that has no rule. Start at `extraction`."""
