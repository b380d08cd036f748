"""What is said of an event, worked out from its documents alone. Start at `gist`."""
