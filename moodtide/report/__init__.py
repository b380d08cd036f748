"""One HTML file, made of the query `digest`. Start at `page`; `brief` decides what is claimed."""
