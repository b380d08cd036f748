"""A generation's dead letters, kept beside its results so that they can be counted and shown."""

from collections.abc import Sequence
from typing import NamedTuple

from schemas.messages.pages import DeadLetter
from streams.store.clickhouse import Database

_COLUMNS = [name for name in DeadLetter.__struct_fields__ if name != "generation"]


class DeadLetterCount(NamedTuple):
    source: str
    reason: str
    letters: int
    last_at: int
    origin: str  # this and the rest describe the first of them
    item: str
    detail: str


def write_dead_letters(database: Database, letters: Sequence[DeadLetter]) -> None:
    rows = [[getattr(letter, column) for column in _COLUMNS] for letter in letters]
    database.insert("rejections", _COLUMNS, rows)


def count_dead_letters(
    database: Database, *, run: str | None = None, since: int = 0
) -> list[DeadLetterCount]:
    """Counts by source and reason, the commonest first. `run` picks one import of one file.

    A row that fails in the same way each time that its file is imported counts once.
    """
    rows = database.rows(
        f"""
        SELECT source, reason,
            uniqExact(origin, item, detail, if(run = '', (partition, offset), (0, 0))) AS letters,
            max(arrived_at),
            argMin((origin, item, detail), (arrived_at, length(item), item))
        FROM dead_letters
        WHERE arrived_at >= {{since:UInt32}} {"AND run = {run:String}" if run else ""}
        GROUP BY source, reason ORDER BY letters DESC, source, reason
        """,
        run=run or "",
        since=since,
    )
    return [DeadLetterCount._make((*row[:4], *row[4])) for row in rows]
