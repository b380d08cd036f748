"""Keeps what was counted of each day."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from streams.core.grid import SECONDS, Span
from streams.hotwords.counts import UNITS, Counted, Frequencies, History, TermCounts, Unit
from streams.store.clickhouse import Database, read_arrays
from streams.store.spans import during, during_any

_MEASURES = ("tf_title", "tf_body", "df", "voices")
_OF_WATCH = "FROM term_counts FINAL WHERE watch = {watch:String}"
_DAYS_A_READ = 7  # bounds memory
_LONGEST_DAY = SECONDS["1d"] + SECONDS["1h"]


def write_days(database: Database, watch: str, version: int, days: Mapping[int, Counted]) -> None:
    """Writes the counts of days, given by their starts. A day with no document is written too."""
    rows = []
    for day, counted in days.items():
        for unit, counts in counted.units.items():
            shared = counted if unit == "word" else Counted.none()
            measures = (getattr(counts, name) for name in _MEASURES)
            arrays = counts.hashes, counts.phrases, *measures
            arrays += shared.grams.hashes, shared.grams.counts, shared.campaigns
            about = watch, day, unit, version, counts.documents, counted.newest
            rows.append([*about, counts.terms, *(array.tolist() for array in arrays)])
    keys = "watch", "day", "unit", "version", "documents", "newest"
    columns = *keys, "terms", "hashes", "phrases", *_MEASURES
    database.insert("term_counts", [*columns, "gram_hashes", "gram_clauses", "campaigns"], rows)


def sum_days(database: Database, watch: str, days: Span) -> Counted:
    """Adds up the stored counts of whole days, without the grams."""
    chosen = f"{_OF_WATCH} AND {during('day', days)}"
    ((documents, campaigns),) = database.rows(
        f"SELECT sum(documents), groupUniqArrayArray(campaigns) {chosen} AND unit = 'word'",
        watch=watch,
    )
    source = chosen if days[1] - days[0] <= _LONGEST_DAY else f"FROM ({_summed(chosen)})"
    measures_sql = ", ".join(f"CAST({name}, 'Array(Int64)')" for name in _MEASURES)
    # No term holds a tab, and one long string is decoded far sooner than many short ones.
    rows = read_arrays(
        database,
        "SELECT [unit = 'word'], arrayStringConcat(terms, '\\t'), hashes, phrases, "
        f"{measures_sql} {source}",
        ("?", "u1", "<u8", "?", *["<i8"] * len(_MEASURES)),
        watch=watch,
    )
    units = dict.fromkeys(UNITS, replace(TermCounts.none(), documents=documents))
    for (of_words,), terms, hashes, phrases, *measures in rows:
        order = hashes.argsort()
        units["word" if of_words else "hashtag"] = TermCounts(
            documents,
            np.array(terms.tobytes().decode().split("\t"), object)[order].tolist(),
            hashes[order],
            phrases[order],
            *(measure[order] for measure in measures),
        )
    return Counted(units, Frequencies.none(), np.array(campaigns, np.uint64))


def read_histories(database: Database, watch: str, starts: Sequence[int]) -> dict[int, History]:
    """Reads the histories of the days with these starts, where they have been counted."""
    histories: dict[int, History] = {}
    heard: dict[int, dict[Unit, Frequencies]] = {}  # a day's two rows come in either order
    for first in range(0, len(starts), _DAYS_A_READ):
        rows = read_arrays(
            database,
            "SELECT [toUInt32(day), unit = 'word'], hashes, voices, gram_hashes, gram_clauses, "
            f"campaigns {_OF_WATCH} AND day IN {{starts:Array(UInt32)}}",
            ("<u4", "<u8", "<u4", "<u8", "<u4", "<u8"),
            watch=watch,
            starts=list(starts[first : first + _DAYS_A_READ]),
        )
        for (day, of_words), hashes, voices, grams, clauses, campaigns in rows:
            units = heard.setdefault(day, dict.fromkeys(UNITS, Frequencies.none()))
            units["word" if of_words else "hashtag"] = Frequencies(hashes, voices)
            if of_words:
                histories[int(day)] = History(units, Frequencies(grams, clauses), campaigns)
    return histories


def counted_days(database: Database, watch: str, spans: Sequence[Span]) -> list[int]:
    """The starts of the days that have documents, in order."""
    return sorted(
        day
        for days in during_any("day", spans)
        for (day,) in database.rows(
            f"SELECT day {_OF_WATCH} AND {days} AND unit = 'word' AND documents > 0", watch=watch
        )
    )


def newest_counted(database: Database, watch: str) -> int:
    """Returns the time of the watch's newest document, or 0."""
    return int(database.value(f"SELECT max(newest) {_OF_WATCH}", watch=watch))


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
