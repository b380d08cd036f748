"""Counts changed blocks ahead of the word agent, which then only has to read them.

Nothing depends on it but speed: the word agent counts any block that it does not find.
"""

from collections.abc import Sequence

from streams.core.grid import Grid
from streams.hotwords.layout import Layout
from streams.hotwords.shelf import Shelf
from streams.hotwords.sql.buckets import bucket_spans, read_buckets, scan_watches
from streams.hotwords.sql.word_blocks import Wanted
from streams.hotwords.tree import Buckets
from streams.store.generations import Generation
from streams.watches.changes import Change
from streams.watches.selection import Selection


def count_blocks(generation: Generation, changes: Sequence[Change]) -> None:
    database, days = generation.database, Grid("1d", generation.analysis.zone)
    changed = {start for change in changes for start in change.buckets}
    if not changed:
        return
    watches = [change.watch for change in changes]
    noted = read_buckets(database, watches, days.spans(set(map(days.number, changed))))
    scanned = scan_watches(database, watches, bucket_spans(changed))
    roots: list[Wanted] = []
    for watch, own, _ in changes:
        buckets = Buckets.joined([noted[watch].without(changed), scanned[watch]])
        trees = Layout(Selection(watch), days, buckets).roots
        roots += [trees[day] for day in set(map(days.number, own)) & trees.keys()]
    # The newest block would probably have grown by the time that the word agent asks for it.
    Shelf(generation, keeps=True, holds=False).stock(roots, until=max(changed))
