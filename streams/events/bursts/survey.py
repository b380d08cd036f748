"""Reads the days of several watches, and the stream that they are measured against, once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import xxhash

from schemas.settings.watches import ALL
from streams.core.arrays import Flags, Hashes, Places
from streams.core.grid import Grid, Span
from streams.core.labels import EMOTIONS, MOOD
from streams.events.bursts import crowds, shifts
from streams.events.bursts.census import Census
from streams.events.bursts.days import NO_DAY, Day, Stream
from streams.events.bursts.index import NO_INDEX, Batch, Index, Posts
from streams.events.bursts.rolls import roll_of
from streams.events.bursts.shifts import Shift
from streams.events.telling.documents import OPENING, Document
from streams.hotwords.counts import Frequencies
from streams.hotwords.glossary import Lexicon
from streams.hotwords.sql.batches import MOOD_SQL
from streams.store.clickhouse import Database
from streams.store.spans import during, during_any
from streams.text.batch import CutText
from streams.watches.selection import Selection

# These bound a worker's memory.
_CHARACTERS = 6000  # of a document's words
_DOCUMENTS_A_READ = 5000
_DOCUMENTS_A_CENSUS = 200_000
_DAYS_A_READ = 64
_LOTS_A_READ = 2000  # which fit in a parameter

_DAY = "roundDown(toInt64(posted_at), {starts:Array(Int64)})"
_OWN = "arrayFilter(name -> has({watches:Array(String)}, name), watches)"
_DIGESTED = (
    "posted_at, id, title_cut, body_cut, hashtags, author, kind, emotion, scored, polarity, shares"
)
_CENSUS = np.dtype([("time", "<u4"), ("lot", "<u8"), ("voice", "<u8")])
_Rows = Sequence[Sequence[Any]]
Shifts = Mapping[str, Sequence[Shift]]  # of one day, by watch


class _Collected(NamedTuple):
    documents: int = 0
    sources: Mapping[str, int] = NO_DAY.stream.sources
    newest: int = 0


class _Size(NamedTuple):
    documents: int = 0
    may_be_crowded: bool = False


class _Own(NamedTuple):
    """A watch's documents of one day."""

    shifts: Sequence[tuple[Span, int, Callable[[], Index]]]  # each with its size
    lots: Hashes  # of those that are not searched too
    ration: crowds.Ration | None = None


class _Batch(NamedTuple):
    """Days that share their queries."""

    owns: Callable[[int], dict[str, _Own]]  # by a day's number
    censuses: Mapping[int, Census]
    parted: Collection[str]  # the watches that are not the whole stream


class Survey:
    """Counts the documents of some days, by which it then reads them in batches of bounded size."""

    def __init__(
        self,
        database: Database,
        grid: Grid,
        numbers: Sequence[int],
        watches: Collection[str],
        selection: Selection = Selection(),  # noqa: B008
    ) -> None:
        """The days ascend. The selection narrows each watch, and its own watch does not count."""
        self._database, self._grid, self._numbers = database, grid, numbers
        self._selection, self._stream = replace(selection, watch=ALL), stream_of(selection)
        self._collected = self._count_stream()
        self._sizes = self._count_watches(watches)

    def busiest(self, watch: str) -> int:
        """The documents of its fullest day."""
        return max((size.documents for size in self._sizes[watch].values()), default=0)

    def days(
        self, watches: Sequence[str], lexicon: Lexicon
    ) -> Iterator[tuple[int, Callable[[], Shifts]]]:
        """Nothing is read of a batch of days until one of them is called for."""
        for numbers in self._batches(watches):
            read = cache(partial(self._batch, watches, numbers, lexicon))
            for number in numbers:
                yield number, partial(self._shifts, number, read)

    def _shifts(self, number: int, read: Callable[[], _Batch]) -> Shifts:
        owns, censuses, parted = read()
        today, before = self._collected[number], self._collected[number - 1]
        found = {}
        for watch, own in owns(number).items():
            others = censuses[number].outside(own.lots) if watch in parted else NO_DAY.times
            if own.ration:
                others = own.ration.thinned(others)
            stream = Stream(others, today.sources, before.documents, today.newest)
            found[watch] = [
                Shift(span[0], size, partial(_day, index, stream.during(span)))
                for span, size, index in own.shifts
            ]
        return found

    def _batch(self, watches: Sequence[str], numbers: Sequence[int], lexicon: Lexicon) -> _Batch:
        parted = {name for name in watches if (name, self._selection) != (ALL, self._stream)}
        censuses = self._censuses(numbers) if parted else {}
        return _Batch(self._owns(watches, numbers, lexicon), censuses, parted)

    def _batches(self, watches: Sequence[str]) -> Iterator[list[int]]:
        """Thin days share a query, and one that may be crowded is read alone."""
        batch: list[int] = []
        documents = collected = 0
        for number in self._numbers:
            sizes = [self._sizes[watch].get(number, _Size()) for watch in watches]
            if batch and (
                documents >= _DOCUMENTS_A_READ
                or collected >= _DOCUMENTS_A_CENSUS
                or len(batch) == _DAYS_A_READ
                or any(size.may_be_crowded for size in sizes)
            ):
                yield batch
                batch, documents, collected = [], 0, 0
            batch.append(number)
            documents += sum(size.documents for size in sizes)
            collected += self._collected[number].documents
            if any(size.may_be_crowded for size in sizes):
                documents = _DOCUMENTS_A_READ
        if batch:
            yield batch

    def _owns(
        self, watches: Sequence[str], numbers: Sequence[int], lexicon: Lexicon
    ) -> Callable[[int], dict[str, _Own]]:
        crowded = {
            watch: own
            for watch in watches
            if self._sizes[watch].get(numbers[0], _Size()).may_be_crowded
            and (own := self._crowded(watch, self._grid.span(numbers[0]), lexicon))
        }
        rest = [watch for watch in watches if watch not in crowded]
        spans = self._grid.spans(n for n in numbers if any(n in self._sizes[one] for one in rest))
        rows = self._rows(rest, *during_any("posted_at", spans)) if spans else []
        times = np.array([row[0] for row in rows], np.int64)

        def owns(number: int) -> dict[str, _Own]:
            span = self._grid.span(number)
            return _shared(rows[slice(*times.searchsorted(span))], span, rest, lexicon) | crowded

        return owns

    def _crowded(self, watch: str, day: Span, lexicon: Lexicon) -> _Own | None:
        """None for a day that may be searched whole and at once."""
        selection = replace(self._selection, watch=watch)
        roll = roll_of(self._database, selection, day)
        times, lots = roll["time"].astype(np.int64), roll["lot"].copy()
        ration = crowds.Ration.of(times, roll["author"], roll["hashtag"])
        spans = list(shifts.spans_of(day, times[ration.searched]))
        if len(spans) == 1 and ration.searched.all():
            return None

        def among(chosen: Flags, span: Span) -> Places:
            first, end = times.searchsorted(span)
            places: Places = np.flatnonzero(chosen[first:end]) + first
            return places

        def span_of(some: Places) -> Span:
            return times.item(some[0]), times.item(some[-1]) + 1

        def posts_at(places: Places, *, told: bool) -> Posts:
            chosen = " AND cityHash64(id) IN {lots:Array(UInt64)}"
            rows = (
                self._rows(
                    [watch],
                    during("posted_at", span_of(some)) + chosen,
                    told=told,
                    lots=lots[some].tolist(),
                )
                for some in _in_batches(places)
            )
            return _posts(sorted(chain.from_iterable(rows), key=itemgetter(0, 1)))

        def unsearched(span: Span) -> Iterator[Batch]:
            if not len(places := among(~ration.searched, span)):
                return
            digests = self._digests(selection, span)
            for some in _in_batches(places):
                digest = xxhash.xxh3_128_intdigest(digests.of(lots[some]).tobytes())
                yield Batch(span_of(some), digest, partial(posts_at, some, told=False))

        def index_of(span: Span) -> Index:
            posts = posts_at(among(ration.searched, span), told=True)
            return Index.of(posts._replace(unsearched=partial(unsearched, span)), lexicon)

        cut = [(one, len(among(ration.searched, one)), partial(index_of, one)) for one in spans]
        return _Own(cut, lots, ration)

    def _digests(self, selection: Selection, span: Span) -> Frequencies:
        """Of all that may be read of each document, by its lot."""
        packed = self._database.packed(
            f"SELECT cityHash64(id), bitShiftRight(cityHash64({_DIGESTED}), 1) "
            f"FROM {selection.merged_during(span)} ORDER BY 1",
            **selection.parameters,
        )
        lots, digests = np.frombuffer(packed, "<u8").reshape(-1, 2).T
        return Frequencies(lots.copy(), digests.astype(np.int64))

    def _count_stream(self) -> dict[int, _Collected]:
        collected: dict[int, _Collected] = defaultdict(_Collected)
        for start, documents, (names, firsts), newest in self._by_day(
            f"SELECT {_DAY} AS day, count(), "
            "minMap(sources, arrayMap(_ -> toUInt32(posted_at), sources)), max(posted_at) "
            f"FROM merged WHERE $days AND present AND {self._stream.condition} GROUP BY day",
            sorted({*self._numbers, *(number - 1 for number in self._numbers)}),
        ):
            sources = dict(zip(names, firsts, strict=True))
            collected[self._grid.number(start)] = _Collected(documents, sources, newest)
        return collected

    def _count_watches(self, watches: Collection[str]) -> dict[str, dict[int, _Size]]:
        sizes: dict[str, dict[int, _Size]] = {watch: {} for watch in watches}
        for watch, start, hourly in self._by_day(
            "SELECT own, day, groupArray(documents) FROM ("
            f"SELECT arrayJoin({_OWN}) AS own, {_DAY} AS day, count() AS documents "
            f"FROM merged WHERE $days AND present AND {self._selection.condition} "
            "GROUP BY own, day, intDiv(toUInt32(posted_at), 3600)) GROUP BY own, day",
            self._numbers,
            watches=list(watches),
        ):
            may_be_crowded = sum(hourly) > shifts.FIRST or crowds.may_crowd(hourly)
            sizes[watch][self._grid.number(start)] = _Size(sum(hourly), may_be_crowded)
        return sizes

    def _by_day(
        self, sql: str, numbers: Sequence[int], **parameters: object
    ) -> Iterator[Sequence[Any]]:
        for first in range(0, len(numbers), _DAYS_A_READ):
            some = numbers[first : first + _DAYS_A_READ]
            (days,) = during_any("posted_at", self._grid.spans(some))
            yield from self._database.rows(
                sql.replace("$days", days, 1),
                starts=list(map(self._grid.start, some)),
                **self._selection.parameters | parameters,
            )

    def _censuses(self, numbers: Sequence[int]) -> dict[int, Census]:
        (days,) = during_any("posted_at", self._grid.spans(numbers))
        packed = self._database.packed(
            "SELECT toUInt32(posted_at) AS time, cityHash64(id) AS lot, "
            "cityHash64(if(author = 0, lot, author), intDiv(time, 3600)) "
            f"FROM merged WHERE {days} AND present AND {self._stream.condition}",
            **self._stream.parameters,
        )
        rows = np.frombuffer(packed, _CENSUS)
        order = rows["time"].argsort(kind="stable")
        times, lots, voices = rows["time"][order], rows["lot"][order], rows["voice"][order]
        parts = {n: slice(*times.searchsorted(self._grid.span(n))) for n in numbers}
        return {n: Census(times[some], lots[some], voices[some]) for n, some in parts.items()}

    def _rows(
        self, watches: Sequence[str], where: str, *, told: bool = True, **parameters: object
    ) -> _Rows:
        """Only documents that may be `told` from need their words as they were written."""
        written = f"title, {_start('text', OPENING)}" if told else "'' AS no_title, '' AS no_text"
        rows = self._database.rows(
            f"SELECT posted_at, id, {written}, kind = 'news', {MOOD_SQL}, "
            f"emotion, sources, cityHash64(id), {_OWN} AS own, "
            f"title_cut, {_start('body_cut', _CHARACTERS)}, hashtags, author, article "
            f"FROM merged WHERE {where} AND present AND {self._selection.condition} "
            "AND notEmpty(own)",
            watches=list(watches),
            **self._selection.parameters | parameters,
        )
        return sorted(rows, key=itemgetter(0, 1))


def stream_of(selection: Selection) -> Selection:
    """What a selection is measured against: all that its filters leave of any topic."""
    return Selection(
        ALL,
        selection.kind,
        selection.sources,
        selection.platforms,
        selection.regions,
        level=selection.level,
    )


def _start(column: str, characters: int) -> str:
    """At least so many. Counting them is slow, so that is left to Python if there are few more."""
    is_long = f"length({column}) > {4 * characters:d}"
    return f"if({is_long}, leftUTF8({column}, {characters:d}), {column})"


def _day(index: Callable[[], Index], stream: Stream) -> Day:
    return Day.of(index(), stream)


def _in_batches(places: Places) -> list[Places]:
    return [places[at : at + _LOTS_A_READ] for at in range(0, len(places), _LOTS_A_READ)]


def _shared(rows: _Rows, day: Span, watches: Sequence[str], lexicon: Lexicon) -> dict[str, _Own]:
    index = Index.of(_posts(rows), lexicon) if rows else NO_INDEX
    lots = np.array([row[8] for row in rows], np.uint64)
    members: dict[str, list[int]] = {watch: [] for watch in watches}
    for at, row in enumerate(rows):
        for watch in row[9]:
            members[watch].append(at)
    places = {watch: np.array(some, np.intp) for watch, some in members.items()}
    return {
        watch: _Own([(day, len(some), partial(index.only, some))], lots[some])
        for watch, some in places.items()
    }


def _posts(rows: _Rows) -> Posts:
    documents = [
        Document(id_, time, title, text[:OPENING], _cut(*cut), 0, bool(news))
        for time, id_, title, text, news, _, _, _, _, _, *cut in rows
    ]
    moods = np.array([row[5] for row in rows], np.int64).reshape(-1, len(MOOD) + len(EMOTIONS))
    return Posts(documents, [row[6] for row in rows], [row[7] for row in rows], moods)


def _cut(title: str, body: str, hashtags: Sequence[str], author: int, article: bool) -> CutText:
    return CutText(title, body[:_CHARACTERS], hashtags, author, article)
