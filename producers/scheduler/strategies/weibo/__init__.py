"""How Weibo is crawled. Start at `strategy`."""
