"""For each kind of source, what a poll asks for."""
