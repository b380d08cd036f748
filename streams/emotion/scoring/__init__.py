"""From a text to its scores. Start at `scorer`."""
