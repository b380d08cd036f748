"""Finds an article in a page that has no rule, from what any news page shows."""
