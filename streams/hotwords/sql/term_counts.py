"""Keeps what was counted of each day."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streams.core.grid import Span
from streams.hotwords.counts import (
    UNITS,
    Counted,
    Frequencies,
    History,
    Spellings,
    TermCounts,
    Unit,
    spellings,
)
from streams.store import native
from streams.store.clickhouse import Database, in_parameters, read_arrays
from streams.store.spans import during
from streams.watches.changes import Change

_MEASURES = ("tf_title", "tf_body", "df", "voices")
_OF_WATCH = "FROM term_counts FINAL WHERE watch = {watch:String}"
_SHARED = ("gram_hashes", "gram_clauses", "campaigns")  # are in the row of words
# No term holds a tab, and one long string is decoded far sooner than many short ones.
_TERMS = "arrayStringConcat(terms, '\\t')"
DAYS_A_READ = 7  # bounds memory
_DAYS_A_QUERY = 400  # which fit in a parameter


def write_days(database: Database, days: Sequence[tuple[Change, int, Counted]]) -> None:
    """Writes the counts of days, given by their starts. A day with no document is written too."""
    database.insert_blocks("term_counts", [_rows_of(unit, days) for unit in UNITS if days])


def read_days(
    database: Database, days: Sequence[tuple[str, int]], with_grams: bool = False
) -> dict[tuple[str, int], Counted]:
    """Reads the counts of days, each given by its watch and start, where they have documents."""
    shared = _SHARED if with_grams else ("emptyArrayUInt64()", "emptyArrayUInt32()", "campaigns")
    found: dict[tuple[str, int], Counted] = {}
    units: dict[tuple[str, int], dict[Unit, TermCounts]] = defaultdict(dict)
    for first in range(0, len(days), _DAYS_A_QUERY):
        for watch, about, terms, hashes, phrases, *measures, grams, clauses, tags in read_arrays(
            database,
            "SELECT watch, [toUInt64(day), unit = 'word', documents, toUInt64(newest)], "
            f"{_TERMS}, hashes, phrases, {', '.join([*_MEASURES, *shared])} FROM term_counts FINAL "
            "WHERE (watch, day) IN {days:Array(Tuple(String, UInt32))} AND documents > 0",
            ("u1", "<u8", "u1", "<u8", "?", *["<u4"] * len(_MEASURES), "<u8", "<u4", "<u8"),
            days=list(days[first : first + _DAYS_A_QUERY]),
        ):
            day, of_words, documents, newest = about.tolist()
            key, wide = (watch.tobytes().decode(), day), (m.astype(np.int64) for m in measures)
            counts = TermCounts(documents, _spelt(terms), hashes, phrases, *wide)
            units[key]["word" if of_words else "hashtag"] = counts
            if of_words:
                found[key] = Counted(units[key], Frequencies(grams, clauses), tags, newest)
    return found


def sum_days(database: Database, watch: str, days: Span) -> Counted:
    """Adds up the stored counts of whole days, without the grams."""
    chosen = f"{_OF_WATCH} AND {during('day', days)}"
    ((documents, campaigns),) = database.rows(
        f"SELECT sum(documents), groupUniqArrayArray(campaigns) {chosen} AND unit = 'word'",
        watch=watch,
    )
    measures_sql = ", ".join(f"CAST({name}, 'Array(Int64)')" for name in _MEASURES)
    rows = read_arrays(
        database,
        f"SELECT [unit = 'word'], {_TERMS}, hashes, phrases, {measures_sql} "
        f"FROM ({_summed(chosen)})",
        ("?", "u1", "<u8", "?", *["<i8"] * len(_MEASURES)),
        watch=watch,
    )
    units = dict.fromkeys(UNITS, replace(TermCounts.none(), documents=documents))
    for (of_words,), terms, hashes, phrases, *measures in rows:
        order = hashes.argsort()
        units["word" if of_words else "hashtag"] = TermCounts(
            documents,
            _spelt(terms)[order],
            hashes[order],
            phrases[order],
            *(measure[order] for measure in measures),
        )
    return Counted(units, Frequencies.none(), np.array(campaigns, np.uint64))


def read_histories(database: Database, watch: str, starts: Sequence[int]) -> dict[int, History]:
    """Reads the histories of the days with these starts, where they have been counted."""
    histories: dict[int, History] = {}
    heard: dict[int, dict[Unit, Frequencies]] = {}  # a day's two rows come in either order
    for first in range(0, len(starts), DAYS_A_READ):
        rows = read_arrays(
            database,
            "SELECT [toUInt32(day), unit = 'word'], hashes, voices, gram_hashes, gram_clauses, "
            f"campaigns {_OF_WATCH} AND day IN {{starts:Array(UInt32)}}",
            ("<u4", "<u8", "<u4", "<u8", "<u4", "<u8"),
            watch=watch,
            starts=list(starts[first : first + DAYS_A_READ]),
        )
        for (day, of_words), hashes, voices, grams, clauses, campaigns in rows:
            units = heard.setdefault(day, dict.fromkeys(UNITS, Frequencies.none()))
            units["word" if of_words else "hashtag"] = Frequencies(hashes, voices)
            if of_words:
                histories[int(day)] = History(units, Frequencies(grams, clauses), campaigns)
    return histories


def counted_days(database: Database, watches: Collection[str]) -> dict[str, dict[int, int]]:
    """Returns the start of each day on which a watch has documents, with their number."""
    found: dict[str, dict[int, int]] = {watch: {} for watch in watches}
    for some in in_parameters(watches):
        for watch, days, documents in database.rows(
            "SELECT watch, groupArray(toUInt32(day)), groupArray(documents) FROM term_counts FINAL "
            "WHERE watch IN {watches:Array(String)} AND unit = 'word' AND documents > 0 "
            "GROUP BY watch",
            watches=some,
        ):
            found[watch] = dict(zip(days, documents, strict=True))
    return found


def _rows_of(unit: Unit, days: Sequence[tuple[Change, int, Counted]]) -> bytes:
    def arrays(each: Sequence[NDArray[Any]], of: type) -> native.Column:
        return native.arrays(list(map(len, each)), native.numbers(np.concatenate(each).astype(of)))

    changes, starts, counted = zip(*days, strict=True)
    counts = [one.units[unit] for one in counted]
    shared = counted if unit == "word" else [Counted.none()] * len(days)
    terms = native.strings(np.concatenate([one.terms for one in counts]).tolist())
    columns = {
        "watch": native.strings(change.watch for change in changes),
        "day": native.numbers(np.array(starts, np.uint32)),
        "unit": native.strings([unit] * len(days)),
        "version": native.numbers(np.array([change.version for change in changes])),
        "documents": native.numbers(np.array([one.documents for one in counts], np.uint64)),
        "newest": native.numbers(np.array([one.newest for one in counted], np.uint32)),
        "terms": native.arrays([len(one.terms) for one in counts], terms),
        "hashes": arrays([one.hashes for one in counts], np.uint64),
        "phrases": arrays([one.phrases for one in counts], np.uint8),
        **{name: arrays([getattr(one, name) for one in counts], np.uint32) for name in _MEASURES},
        "gram_hashes": arrays([one.grams.hashes for one in shared], np.uint64),
        "gram_clauses": arrays([one.grams.counts for one in shared], np.uint32),
        "campaigns": arrays([one.campaigns for one in shared], np.uint64),
    }
    return native.block(len(days), columns)


def _spelt(terms: NDArray[np.uint8]) -> Spellings:
    return spellings(terms.tobytes().decode().split("\t") if len(terms) else [])


def _summed(chosen: str) -> str:
    """A row for each unit, with the columns of one day's, in any order of terms."""
    return f"""
        SELECT unit, groupArray(spelling) AS terms, groupArray(hash) AS hashes,
            groupArray(coined) AS phrases,
            {", ".join(f"groupArray(all_{name}) AS {name}" for name in _MEASURES)}
        FROM (
            SELECT unit, hash, any(terms) AS spelling, any(phrases) AS coined,
                {", ".join(f"sum({name}) AS all_{name}" for name in _MEASURES)}
            FROM (SELECT * {chosen})
            ARRAY JOIN hashes AS hash, terms, phrases, {", ".join(_MEASURES)}
            GROUP BY unit, hash
        )
        GROUP BY unit
        """
