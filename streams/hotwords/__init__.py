"""Counts and ranks words, hashtags and new phrases. Start at `refresh`, `tree` and `tally`."""
