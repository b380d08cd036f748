"""A local project in one archive. Start at `writing`.

Every part of a project survives `kill -9`, so a backup is its files as they were at one instant.
"""
