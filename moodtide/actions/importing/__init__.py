"""Imports files, accounts for their rows, and takes an import back.

Start at `storing`. `tally` counts the rows, and `files` holds all that needs no service.
"""
