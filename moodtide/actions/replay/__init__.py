"""Builds a generation beside the live one, compares the two, and switches."""
