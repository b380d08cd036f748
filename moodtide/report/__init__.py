"""A report, made of the query `digest`.

Start at `outline`, which says what is in it. `brief` decides what is claimed, and `page` and `word`
draw it as HTML and as a Word file.
"""
