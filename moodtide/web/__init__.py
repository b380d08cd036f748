"""The page and the JSON API. Start at `app`."""
