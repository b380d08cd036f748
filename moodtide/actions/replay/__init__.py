"""Builds a new generation beside the live one, compares the two, and switches.

Start at `steps`.
"""
