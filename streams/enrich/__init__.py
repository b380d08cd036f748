"""From a page to stored documents. Start at `enricher`."""
