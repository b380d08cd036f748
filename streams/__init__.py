"""Turns pages into results. Start at `agents.enrich`.

One post passes through `agents.enrich`, `enrich.enricher` and `store.documents`. A notice then
takes it through `agents.windows` to `emotion.series.refresh`, and through `agents.counting` to
`events.refresh`.
"""
