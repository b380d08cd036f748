"""Imports what keeps arriving: files in a folder, and documents that programs send.

Start at `role`. All of it reaches the log through `intake`.
"""
