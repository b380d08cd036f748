"""Keeps a page that crashes or hangs its reader from stopping a role. Start at `parent`."""
