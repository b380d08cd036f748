"""Turns a user's file into pages for the log. Start at `files`."""
