"""Keeps the watches' counts and lists of hot words up to date.

A query has a fixed cost that is more than a small watch's whole work, so those go in groups that
share every read and write.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from streams.core.grid import Grid, Span
from streams.hotwords.counter import Counter
from streams.hotwords.counts import UNITS, Counted, History
from streams.hotwords.layout import Layout
from streams.hotwords.lists import STORED_WORDS, list_of
from streams.hotwords.ranking import BACKGROUND_DAYS
from streams.hotwords.shelf import Shelf
from streams.hotwords.sql.buckets import note_buckets, read_buckets
from streams.hotwords.sql.term_counts import counted_days, read_days, write_days
from streams.hotwords.sql.word_blocks import Wanted
from streams.hotwords.sql.word_lists import WordList, write_lists
from streams.hotwords.tree import Buckets, unsettled
from streams.hotwords.windows import Window, rolling_windows
from streams.store.clickhouse import Database
from streams.store.generations import Generation
from streams.watches.changes import Change
from streams.watches.selection import Selection

# These bound memory.
_DOCUMENTS_A_GROUP = 6000
_WATCHES_A_GROUP = 100
_WORDS_A_WRITE = 100_000

_BYTES_A_POST = 500
_ROLLING_DAYS = 3  # that 48 hours can touch
_WEEK = 7


class Refreshed(NamedTuple):
    change: Change
    counter: Counter  # which holds what was read and counted
    windows: list[Window]  # the rolling ones whose lists were rewritten


def refresh_words(generation: Generation, changes: Sequence[Change]) -> Iterator[list[Refreshed]]:
    """Counts the blocks that have changed, and rewrites the lists that use them, group by group."""
    database, shelf = generation.database, Shelf(generation, keeps=True)
    if not (changes := [change for change in changes if change.buckets]):
        return
    note_buckets(database, changes)
    watches = _watches(generation, changes, shelf)
    shelf.stock([root for watch in watches for root in watch.changed_roots.values()])
    writes = _Writes(database)
    for group in _groups(watches):
        if len(group) > 1:
            _read_ahead(database, shelf, group)
        for watch in group:
            watch.write_days(writes)
        writes.flush_days()
        for watch in group:
            watch.write_windows(writes)
        yield [Refreshed(watch.change, watch, watch.windows) for watch in group]
    writes.flush_lists()


class _Watch(Counter):
    """A changed watch. It knows where its documents are, and so never scans them."""

    def __init__(
        self,
        generation: Generation,
        change: Change,
        shelf: Shelf,
        stored: Mapping[int, int],
        buckets: Buckets,
    ) -> None:
        """`stored` has each counted day's documents. `buckets` cover changed and recent days."""
        super().__init__(generation, Selection(change.watch), shelf)
        self.change, self.known = change, dict[int, Counted]()
        self._layout = Layout(self.selection, self.days, buckets)
        self._changed = changed = set(map(self.days.number, change.buckets))
        self.changed_roots = {day: one for day, one in self._layout.roots.items() if day in changed}
        self._unchanged = {day: size for day, size in stored.items() if day not in changed}

        # With no document left, the rolling lists are written empty at the first changed bucket.
        newest = int(buckets.starts[-1]) if len(buckets.starts) else min(change.buckets) - 1
        self._today = today = self.days.number(newest)
        recent = [self.days.span(day) for day in range(today + 1 - _ROLLING_DAYS, today + 1)]
        recounted = [
            at for day in recent for at in unsettled(day, buckets.during(day), change.buckets)
        ]
        held = buckets.during((recent[0][0], recent[-1][1])).starts.tolist()
        self.windows = list(
            rolling_windows(change.buckets, recounted, held, newest, self.days.zone)
        )

        after = {day + later for day in changed for later in range(1, BACKGROUND_DAYS + 1)}
        self._listed = sorted(changed | (after & self._unchanged.keys()))
        firsts = {*self._listed, *(self.days.number(window.span[0]) for window in self.windows)}
        used = {first + day for first in firsts for day in range(-BACKGROUND_DAYS, 1)}
        self.needed = sorted(used.union(range(today - _WEEK, today + 1)) & self._unchanged.keys())

    @property
    def documents(self) -> int:
        """About as many as its refresh uses."""
        return self._layout.buckets.size // _BYTES_A_POST + sum(
            map(self._unchanged.__getitem__, self.needed)
        )

    @property
    def nodes(self) -> Iterator[Wanted]:
        """Those that its refresh uses."""
        yield from self.changed_roots.values()
        for window in self.windows:
            yield from self._layout.cover(window.span) if window.name != "last_week" else ()

    def write_days(self, writes: "_Writes") -> None:
        """Writes the changed days, and the lists of those and of later days that rise over them."""
        recounted = self._shelf.blocks(self.changed_roots.values())
        later = self.stored_days([day for day in self._listed if day not in self._changed])
        for day in self._listed:
            span = self.days.span(day)
            if day not in self._changed:
                counted = next(later)
            else:
                counted = next(recounted).counted if day in self.changed_roots else Counted.none()
                writes.add_day(self.change, span[0], counted)
            self._write_lists(writes, Window("day", day, span), counted)
            if day in self._changed:
                self._histories[day] = counted.history
                if day > self._today - _WEEK:
                    self.known[day] = counted

    def write_windows(self, writes: "_Writes") -> None:
        hours = self.count_buckets([one.span for one in self.windows if one.name == "hour"])
        for window in self.windows:
            counted = next(hours) if window.name == "hour" else self.count(window.span)
            self._write_lists(writes, window, counted)

    def layout(self, span: Span) -> Layout:
        return self._layout

    def stored_days(self, days: Sequence[int]) -> Iterator[Counted]:
        unread = [day for day in days if self._holds(day) and day not in self.known]
        read, waiting = super().stored_days(unread), set(unread)
        return (
            next(read) if day in waiting else self.known.get(day, Counted.none()) for day in days
        )

    def _stored_histories(self, days: Sequence[int]) -> dict[int, History]:
        unread = [day for day in days if self._holds(day) and day not in self.known]
        known = {day: self.known[day].history for day in days if day in self.known}
        return known | super()._stored_histories(unread)

    def _holds(self, day: int) -> bool:
        return day in self._unchanged or day in self.changed_roots

    def _write_lists(self, writes: "_Writes", window: Window, counted: Counted) -> None:
        for unit in UNITS:
            writes.add_list(
                self.change, window, list_of(self, window.span, counted, unit, STORED_WORDS)
            )


class _Writes:
    """Gathers rows into few inserts."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._days: list[tuple[Change, int, Counted]] = []
        self._lists: list[tuple[Change, Window, WordList]] = []
        self._terms = self._listed = 0

    def add_day(self, change: Change, start: int, counted: Counted) -> None:
        self._days.append((change, start, counted))
        self._terms += len(counted.units["word"].df) + 1
        if self._terms >= _WORDS_A_WRITE:
            self.flush_days()

    def add_list(self, change: Change, window: Window, words: WordList) -> None:
        self._lists.append((change, window, words))
        self._listed += len(words.top) + len(words.rising) + 1
        if self._listed >= _WORDS_A_WRITE:
            self.flush_lists()

    def flush_days(self) -> None:
        write_days(self._database, self._days)
        self._days, self._terms = [], 0

    def flush_lists(self) -> None:
        write_lists(self._database, self._lists)
        self._lists, self._listed = [], 0


def _watches(generation: Generation, changes: Sequence[Change], shelf: Shelf) -> list[_Watch]:
    database, days = generation.database, Grid("1d", generation.analysis.zone)
    changed = {change.watch: set(map(days.number, change.buckets)) for change in changes}
    stored = {
        watch: {days.number(start): documents for start, documents in counted.items()}
        for watch, counted in counted_days(database, changed).items()
    }
    # A watch's newest day is one that has changed, or else the last of the others.
    lasts = {
        watch: {*own, max(stored[watch].keys() - own, default=max(own))}
        for watch, own in changed.items()
    }
    spans = {watch: days.spans(own, before=_ROLLING_DAYS - 1) for watch, own in lasts.items()}
    every = days.spans(set(chain.from_iterable(lasts.values())), before=_ROLLING_DAYS - 1)
    buckets = read_buckets(database, changed, every)
    return [
        _Watch(
            generation,
            change,
            shelf,
            stored[change.watch],
            Buckets.joined([buckets[change.watch].during(span) for span in spans[change.watch]]),
        )
        for change in changes
    ]


def _groups(watches: list[_Watch]) -> Iterator[list[_Watch]]:
    """Empties the list, so that what a watch has read is freed with its group."""
    watches.sort(key=lambda watch: watch.documents)
    while watches:
        group, room = [watches.pop()], _DOCUMENTS_A_GROUP
        room -= group[0].documents
        while (
            watches
            and len(group) < _WATCHES_A_GROUP
            and (room := room - watches[-1].documents) >= 0
        ):
            group.append(watches.pop())
        yield group


def _read_ahead(database: Database, shelf: Shelf, group: Iterable[_Watch]) -> None:
    keys = {
        (one.change.watch, one.days.start(day)): (one, day) for one in group for day in one.needed
    }
    for key, counted in read_days(database, list(keys), with_grams=True).items():
        watch, day = keys[key]
        watch.known[day] = counted
    for _ in shelf.blocks(dict.fromkeys(node for watch in group for node in watch.nodes)):
        pass
