"""Counts the voices of several sets of documents exactly.

Texts with the same words are their first author's, and each author is one voice.
"""

from collections.abc import Sequence

import numpy as np

from streams.core.arrays import Floats, Integers
from streams.core.grid import Span
from streams.emotion.series.counting import SAYING, SPEAKER, Members
from streams.store.clickhouse import Database
from streams.watches.patterns import has_clue
from streams.watches.selection import Selection
from streams.watches.sets import Sets


def count_voices(members: Members) -> dict[int, int]:
    """By the number of each set that has a document."""
    voices = {}
    for number in np.unique(members["lane"]).tolist():
        own = members[members["lane"] == number]
        _, firsts = np.unique(own["wording"], return_index=True)
        voices[number] = len(np.unique(own["author"][firsts]))
    return voices


def count_voices_during(database: Database, selection: Selection, span: Span) -> int:
    """What `count_voices` gives for one set, without reading its members."""
    sets = Sets.of([(selection, span)])
    sql = f"""
        SELECT uniqExact(first) FROM (
            SELECT argMin({SPEAKER}, (posted_at, id)) AS first FROM {sets.source} GROUP BY {SAYING}
        )
        """
    ((voices,),) = database.rows(sql, **sets.parameters)
    return int(voices)


def count_voices_of(database: Database, sets: Sets, count: int, words: Sequence[str]) -> Integers:
    """Returns the voices of each set, in rows, whose texts hold each of at most 255 words."""
    voices = np.zeros((count, len(words)), np.int64)
    text, sought = "tupleElement(folded, 'text')", "{words:Array(String)}"
    sql = f"""
        SELECT place, word - 1, uniqExact(first) FROM (
            SELECT arrayJoin({sets.numbers}) AS place, argMin({SPEAKER}, (posted_at, id)) AS first,
                groupUniqArrayArray(arrayFilter(
                    (_, found) -> found > 0,
                    arrayEnumerate({sought}), multiSearchAllPositions({text}, {sought})
                )) AS held
            FROM {sets.with_clue(has_clue(words)).source} AND multiSearchAny({text}, {sought})
            GROUP BY place, {SAYING}
        ) ARRAY JOIN held AS word GROUP BY place, word
        """
    for place, word, heard in database.rows(sql, words=words, **sets.parameters) if words else ():
        voices[place, word] = heard
    return voices


def count_overlaps(members: Members, count: int) -> Floats:
    """Returns the matrices that `differences` takes: of documents, authors and wordings."""
    scored = members[members["scored"]]

    def overlaps(sort: str) -> Floats:
        distinct, voices = np.unique(scored[sort], return_inverse=True)
        cells = np.bincount(voices * count + scored["lane"], minlength=len(distinct) * count)
        held = cells.reshape(-1, count).astype(np.float64)
        return held.T @ held

    return np.array(list(map(overlaps, ("id", "author", "wording"))))
