"""Parses the pages of m.weibo.cn, weibo.com and the open platform. Start at `pages`."""
