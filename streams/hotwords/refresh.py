"""Hot words and hashtags: kept up to date for a watch, or computed for any selection and span."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice

from streams.core.grid import Grid, Span
from streams.hotwords.counter import Counter
from streams.hotwords.counts import UNITS, Counted, Unit
from streams.hotwords.ranking import (
    BACKGROUND_DAYS,
    HotWord,
    rising,
    top_hashtags,
    top_words,
    without_pieces,
)
from streams.hotwords.sql.term_counts import counted_days, newest_counted, write_days
from streams.hotwords.sql.word_lists import WordList, read_list, write_lists
from streams.hotwords.windows import Window, background_days, rolling_windows
from streams.store.generations import Generation
from streams.text.names import PartOfSpeech
from streams.watches.selection import Selection

STORED_WORDS = 100  # in each ranking of a list
_LISTS_A_WRITE = 128
_TERMS_A_WRITE = 20_000

Lists = Iterator[tuple[Window, WordList]]


def refresh_words(counter: Counter, changed: Collection[int], version: int) -> list[Window]:
    """Counts the days of these 5-minute buckets again, and rewrites the lists that use them.

    Returns the rolling windows that were rewritten.
    """
    database, watch, zone = counter.database, counter.selection.watch, counter.days.zone
    days = Grid("1d", zone)
    if not changed:
        return []
    _write(counter, version, _daily_lists(counter, set(map(days.number, changed)), version))

    # With no document left, the rolling lists are written empty at the first changed bucket.
    newest = newest_counted(database, watch) or min(changed) - 1
    windows = list(rolling_windows(changed, newest, zone))
    _write(counter, version, _rolling_lists(counter, windows))
    return windows


def words_of(
    generation: Generation,
    selection: Selection,
    span: Span,
    limit: int,
    unit: Unit = "word",
    part_of_speech: PartOfSpeech | None = None,
) -> WordList:
    """A stored list where there is one for exactly this."""
    if (
        selection == Selection(selection.watch)
        and limit <= STORED_WORDS
        and not part_of_speech
        and (stored := read_list(generation.database, selection.watch, unit, span))
    ):
        return stored._replace(top=stored.top[:limit], rising=stored.rising[:limit])
    counter = Counter(generation, selection)

    def wanted(hot: HotWord) -> bool:
        return not part_of_speech or counter.segmenter.part_of_speech(hot.word) == part_of_speech

    return _ranked(counter, span, counter.count(span), unit, limit, wanted)


def _daily_lists(counter: Counter, changed: Collection[int], version: int) -> Lists:
    """Yields the lists of the changed days, and of later days whose background holds one."""
    days = counter.days
    reach = days.spans(changed, after=BACKGROUND_DAYS)
    later = counted_days(counter.database, counter.selection.watch, reach)
    recounted = _recount(counter, sorted(map(days.span, changed)), version)
    for day in sorted({*changed, *map(days.number, later)}):
        counted = next(recounted) if day in changed else counter.count(days.span(day))
        yield from _lists(counter, Window("day", day, days.span(day)), counted)
        if day in changed:
            counter.remember(day, counted)


def _recount(counter: Counter, days: Sequence[Span], version: int) -> Iterator[Counted]:
    """Yields the counts of each day. Writes are batched, and finish before the last is yielded."""
    unwritten: dict[int, Counted] = {}
    for day, counted in counter.count_each(days, with_grams=True):
        unwritten[day[0]] = counted
        terms = sum(len(one.units["word"].terms) for one in unwritten.values())
        if terms >= _TERMS_A_WRITE or day == days[-1]:
            write_days(counter.database, counter.selection.watch, version, unwritten)
            unwritten = {}
        yield counted


def _rolling_lists(counter: Counter, windows: Sequence[Window]) -> Lists:
    hours = counter.count_each([window.span for window in windows if window.name == "hour"])
    for window in windows:
        counted = next(hours)[1] if window.name == "hour" else counter.count(window.span)
        yield from _lists(counter, window, counted)


def _lists(counter: Counter, window: Window, counted: Counted) -> Lists:
    for unit in UNITS:
        yield window, _ranked(counter, window.span, counted, unit, STORED_WORDS)


def _write(counter: Counter, version: int, lists: Lists) -> None:
    while some := list(islice(lists, _LISTS_A_WRITE)):
        write_lists(counter.database, counter.selection.watch, version, some)


def _ranked(
    counter: Counter,
    span: Span,
    counted: Counted,
    unit: Unit,
    limit: int,
    wanted: Callable[[HotWord], bool] | None = None,
) -> WordList:
    if not counted.documents:
        return WordList(unit, *span, 0, 0, [], [])
    background = counter.history(background_days(span, counter.days.zone))
    top = top_words(counted, background) if unit == "word" else top_hashtags(counted.units[unit])
    risen: Iterator[HotWord] = filter(wanted, rising(counted, unit, background))
    if unit == "word":
        risen = without_pieces(risen, lambda hot: hot.word)
    best = (list(islice(ranked, limit)) for ranked in (filter(wanted, top), risen))
    return WordList(unit, *span, counted.documents, len(background), *best)
