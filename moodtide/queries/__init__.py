"""Every question that a project can answer. Start at `registry`."""
