"""Finds events from the past alone, and keeps them. Start at `event`, then `detector`."""
