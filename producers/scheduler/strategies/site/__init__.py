"""How a news site is crawled. Start at `strategy`."""
