"""Takes erased documents, and quotations of them, out of pages and requests. Start at `pages`."""
