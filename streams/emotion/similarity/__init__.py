"""Compares series with each other. Start at `normalized`."""
