"""Decides what is fetched, when, and by which node. Start at `crawl`."""
