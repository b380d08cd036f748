"""A crawler node, which fetches its tasks and publishes their pages. Start at `node`."""
