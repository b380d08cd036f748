"""Removes documents, and quotations of them, from all that a project keeps. Start at `steps`."""
