"""A user's own labels on a random sample of a watch. Start at `readings`, the statistics."""
