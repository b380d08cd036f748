"""Cleans and segments texts, and finds copies among them. Start at `cleaning`, then `words`."""
