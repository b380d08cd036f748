"""Imports files, accounts for their rows, and takes an import back.

Start at `storing`. `tally` counts the rows, and `files` holds all that needs no service.
The page keeps its files in `uploads`, and has them imported by `queue`.
"""
