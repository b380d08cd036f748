"""Counts spans of one selection: from stored days and blocks where it can, or else from text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from streams.core.grid import Grid, Span
from streams.hotwords.blocks import Block
from streams.hotwords.counts import MOST_GRAMS, Counted, Frequencies, History
from streams.hotwords.layout import Layout, whole_days
from streams.hotwords.shelf import Shelf
from streams.hotwords.sql.buckets import lots_of, read_buckets, scan_buckets
from streams.hotwords.sql.term_counts import DAYS_A_READ, read_days, read_histories, sum_days
from streams.store.generations import Generation
from streams.text.words import segmenter_for
from streams.watches.selection import Selection

# A filter that leaves more text than this is not counted afresh, but out of its watch's blocks,
MOST_COUNTED_BYTES = 6_000_000
_LEAST_SHARE_TO_PICK = 1 / 16  # except on days of which it is so little that counting is quicker
_MOST_DAYS_ADDED_HERE = 10  # ClickHouse adds up more
_DAYS_KEPT_BESIDE = 7  # the background of the last week ends that long before the last day's


class Counter:
    """Asked about spans in order of time, it reads each day of their background once."""

    def __init__(
        self, generation: Generation, selection: Selection, shelf: Shelf | None = None
    ) -> None:
        self.generation, self.database = generation, generation.database
        self.selection = selection
        self.days = Grid("1d", generation.analysis.zone)
        self.segmenter = segmenter_for(generation.analysis.vocabulary)
        self._shelf = shelf or Shelf(generation)
        self._is_stored = selection == Selection(selection.watch)
        self._histories: dict[int, History | None] = {}
        self._layouts: dict[Span, Layout] = {}

    def count(self, span: Span) -> Counted:
        """Counts a span's terms, without the grams."""
        if not (self._is_stored and (whole := whole_days(span, self.days))):
            return Counted.sum(block.counted for block in self.blocks(span))
        edges = (span[0], whole[0]), (whole[1], span[1])
        days = range(*map(self.days.number, whole))
        if len(days) > _MOST_DAYS_ADDED_HERE:
            stored = iter([sum_days(self.database, self.selection.watch, whole)])
        else:
            stored = self.stored_days(days)
        return Counted.sum(chain(stored, (self.count(edge) for edge in edges if edge[0] < edge[1])))

    def count_buckets(self, buckets: Sequence[Span]) -> Iterator[Counted]:
        """Counts each of these buckets, which are of one grain and in order."""
        if self._is_stored and all(whole_days(bucket, self.days) for bucket in buckets):
            return self.stored_days([self.days.number(start) for start, _ in buckets])
        return (Counted.sum(one.counted for one in blocks) for blocks in self._blocks(buckets))

    def blocks(self, span: Span, one_in: int | None = None) -> Iterator[Block]:
        """Yields blocks that hold the span's documents, and know at least one in so many."""
        return chain.from_iterable(self._blocks([span], one_in))

    def size(self, span: Span) -> int:
        """The bytes of its text."""
        return self.layout(span).during(span).size

    def history(self, days: range) -> list[History]:
        """Returns the histories of those of these days that have terms."""
        if len(self._histories) > len(days) + 3 * _DAYS_KEPT_BESIDE:
            near = range(days.start - _DAYS_KEPT_BESIDE, days.stop + _DAYS_KEPT_BESIDE)
            self._histories = {day: one for day, one in self._histories.items() if day in near}
        if missing := [day for day in days if day not in self._histories]:
            # An event has no past of its own, so its words rise over those of its watch.
            usual = replace(self.selection, event="")
            counter = Counter(self.generation, usual, self._shelf) if self.selection.event else self
            found = counter._read_histories(missing)
            self._histories |= {day: found.get(day) for day in missing}
        return [one for day in days if (one := self._histories[day]) and one.voices["word"].total]

    def stored_days(self, days: Sequence[int]) -> Iterator[Counted]:
        """Yields the stored counts of each of these days of the whole watch."""
        for first in range(0, len(days), DAYS_A_READ):
            keys = [
                (self.selection.watch, self.days.start(day)) for day in days[first:][:DAYS_A_READ]
            ]
            found = read_days(self.database, keys)
            yield from (found.get(key) or Counted.none() for key in keys)

    def layout(self, span: Span) -> Layout:
        """Lays out the days that the span touches, as their documents are now."""
        first, last = self.days.number(span[0]), self.days.number(span[1] - 1)
        days = self.days.start(first), self.days.start(last + 1)
        if days not in self._layouts:
            self._layouts[days] = self._laid_out(days)
        return self._layouts[days]

    def _laid_out(self, days: Span) -> Layout:
        selection, watch = self.selection, self.selection.watch
        layout = Layout(selection, self.days, scan_buckets(self.database, selection, [days]))
        if self._is_stored or layout.buckets.size <= MOST_COUNTED_BYTES:
            return layout
        whole, borrowed, partial = read_buckets(self.database, [watch], [days])[watch], {}, []
        for day in layout.roots:
            own, all_ = (one.during(self.days.span(day)) for one in (layout.buckets, whole))
            # With less than its own, the word agent has yet to catch up with that day.
            if _LEAST_SHARE_TO_PICK * all_.size <= own.size <= all_.size:
                borrowed[day] = all_
                partial += [day] * (own.mark != all_.mark)
        lots = lots_of(self.database, selection, self.days.spans(partial))
        return replace(layout, borrowed=borrowed, partial=frozenset(partial), lots=lots)

    def _blocks(
        self, spans: Sequence[Span], one_in: int | None = None
    ) -> Iterator[Iterator[Block]]:
        """Yields each span's blocks. Use them up before asking for the next span's."""
        if not spans:
            return
        layout = self.layout((spans[0][0], spans[-1][1]))
        covers = [list(layout.cover(span, one_in)) for span in spans]
        blocks = self._shelf.blocks(chain.from_iterable(covers))
        for span, cover in zip(spans, covers, strict=True):
            found = zip(cover, islice(blocks, len(cover)), strict=True)
            yield (layout.pick(wanted, block, span) for wanted, block in found)

    def _read_histories(self, days: Sequence[int]) -> dict[int, History]:
        if self._is_stored:
            return self._stored_histories(days)
        layout = self.layout((self.days.start(days[0]), self.days.start(days[-1] + 1)))
        whole = [day for day in days if day in layout.borrowed and day not in layout.partial]
        found = self._stored_histories(whole)
        others = [day for day in days if day in layout.roots and day not in found]
        covers = {day: list(layout.cover(self.days.span(day))) for day in others}
        blocks = self._shelf.blocks(chain.from_iterable(covers.values()))
        for day, cover in covers.items():
            own = [layout.pick(one, next(blocks), self.days.span(day)).counted for one in cover]
            grams = Frequencies.sum([one.grams for one in own]) if len(own) > 1 else own[0].grams
            found[day] = replace(Counted.sum(own), grams=grams.commonest(MOST_GRAMS)).history
        return found

    def _stored_histories(self, days: Sequence[int]) -> dict[int, History]:
        numbers = {self.days.start(day): day for day in days}
        found = read_histories(self.database, self.selection.watch, list(numbers))
        return {numbers[start]: history for start, history in found.items()}
