"""Counts and ranks words, hashtags and new phrases. Start at `refresh`, then `tally`."""
