"""Runs the roles and their services. Start at `pipeline`."""
