"""News sites' pages and feeds. Start at `pages`."""
