"""Whatever changes a project, and the dry runs of such changes.

Each command calls one function here. Start at `importing/storing.py`; `replay`, `erasing` and
`migrating` open the pipeline in the same way. `parsing` tries a source's rule on a saved page.
"""
