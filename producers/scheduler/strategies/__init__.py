"""Crawl strategies decide what a poll of each kind of source asks for. Start at `base`."""
