"""Counts the voices of several sets of documents exactly, in one pass over them all."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from streams.core.arrays import Floats, Integers
from streams.emotion.series.counting import SAYING
from streams.store.clickhouse import Database
from streams.watches.sets import Sets

SPEAKER = "if(author = 0 OR article, cityHash64(id), author)"


def count_voices(database: Database, sets: Sets) -> dict[int, int]:
    """Texts with the same words are their first author's, and each author is one voice."""
    rows = database.rows(
        f"""
        SELECT place, uniqExact(first) FROM (
            SELECT arrayJoin({sets.numbers}) AS place, argMin({SPEAKER}, (posted_at, id)) AS first
            FROM {sets.source} GROUP BY place, {SAYING}
        ) GROUP BY place
        """,
        **sets.parameters,
    )
    return {int(number): voices for number, voices in rows}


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
            FROM {sets.source} AND multiSearchAny({text}, {sought}) GROUP BY place, {SAYING}
        ) ARRAY JOIN held AS word GROUP BY place, word
        """
    for place, word, heard in database.rows(sql, words=words, **sets.parameters) if words else ():
        voices[place, word] = heard
    return voices


def count_overlaps(database: Database, sets: Sets, count: int) -> Floats:
    """Returns the matrices that `differences` takes: of documents, authors and wordings."""
    held = (f"countIf(has(numbers, {one})) AS in{one}" for one in range(count))
    cells = (f"sum(in{one} * in{other})" for one, other in product(range(count), repeat=2))
    overlaps = np.zeros((3, count, count))
    for sort, *sums in database.rows(
        f"""
        SELECT voice.1 AS sort, {", ".join(cells)} FROM (
            SELECT voice, {", ".join(held)} FROM (
                SELECT {sets.numbers} AS numbers,
                    arrayJoin([(0, cityHash64(id)), (1, {SPEAKER}), (2, {SAYING})]) AS voice
                FROM {sets.source} AND scored
            ) GROUP BY voice
        ) GROUP BY sort
        """,
        **sets.parameters,
    ):
        overlaps[sort].flat = sums
    return overlaps
