"""Lists a crowded day's documents with just what decides whether each is searched.

The engine reads all of a document's words to give its author, so a worker remembers the hours that
it has listed, under a digest of their documents' versions.
"""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from streams.core.grid import SECONDS, Span
from streams.store.clickhouse import Database
from streams.watches.selection import Selection

Roll = NDArray[np.void]

_HOUR = SECONDS["1h"]
_REMEMBERED_HOURS = 60  # of 32 bytes a document
_MARK = "toUInt32(cityHash64(posted_at, id, precedence))"
_ENTRY = np.dtype(
    [("time", "<u4"), ("lot", "<u8"), ("author", "<u8"), ("hashtag", "<u8"), ("mark", "<u4")]
)


def roll_of(database: Database, selection: Selection, day: Span) -> Roll:
    """In the order of time and lot, which is the hash of an id."""
    known: list[Roll] = []
    for hour, count, digest in database.rows(
        f"SELECT intDiv(toUInt32(posted_at), {_HOUR:d}) AS hour, count(), sum({_MARK}) "
        f"FROM {selection.merged_during(day)} GROUP BY hour ORDER BY hour",
        **selection.parameters,
    ):
        if not (kept := _remembered(database.name, hour, count, digest)):
            known += _read(database, selection, (max(hour * _HOUR, day[0]), day[1]))
            break
        known.append(kept[0])
    return np.concatenate([np.zeros(0, _ENTRY), *known])


def _read(database: Database, selection: Selection, span: Span) -> list[Roll]:
    """Each hour is remembered by what was read, since a document may have come meanwhile."""
    packed = database.packed(
        "SELECT toUInt32(posted_at), cityHash64(id), author, "
        f"if(empty(hashtags), 0, cityHash64(hashtags[1])), {_MARK} "
        f"FROM {selection.merged_during(span)} ORDER BY 1, 2",
        **selection.parameters,
    )
    entries = np.frombuffer(packed, _ENTRY)
    hours, firsts = np.unique(entries["time"] // _HOUR, return_index=True)
    rolls = [some.copy() for some in np.split(entries, firsts)[1:]]
    for hour, roll in zip(hours.tolist(), rolls, strict=True):
        digest = int(roll["mark"].sum(dtype=np.uint64))
        _remembered(database.name, hour, len(roll), digest)[:] = [roll]
    return rolls


@lru_cache(maxsize=_REMEMBERED_HOURS)
def _remembered(*_: Hashable) -> list[Roll]:
    """A place for the roll that these stand for."""
    return []
