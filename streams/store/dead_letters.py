"""A generation's dead letters, kept beside its results so that they can be counted and shown."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from producers.sources.parsed import Rejection
from producers.sources.sandbox.faults import FAULTS
from schemas.messages.pages import DeadLetter
from streams.store.clickhouse import Database, in_parameters

_COLUMNS = [name for name in DeadLetter.__struct_fields__ if name != "generation"]


class DeadLetterCount(NamedTuple):
    source: str
    reason: str
    letters: int
    last_at: int
    origin: str  # this and the rest describe the first of them
    item: str
    detail: str
    traceback: str  # of a page that crashed or hung its reader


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
    return [_count(*row[:4], *row[4]) for row in rows]


def count_streak(database: Database, letter: DeadLetter) -> int:
    """Counts the whole pages that crashed or hung their reader in a row, ending with the letter's.

    An address that is fetched again and again counts once.
    """
    earlier = database.rows(
        """
        SELECT offset, origin, run FROM dead_letters
        WHERE partition = {partition:UInt32} AND offset < {offset:Int64}
            AND item = '' AND reason IN {reasons:Array(String)}
        ORDER BY offset DESC LIMIT 1000
        """,
        partition=letter.partition,
        offset=letter.offset,
        reasons=list(FAULTS),
    )
    places = enumerate([(letter.offset, letter.origin, letter.run), *earlier])
    return len(
        {
            offset if run else origin
            for back, (offset, origin, run) in places
            if offset == letter.offset - back
        }
    )


def given_up(database: Database, runs: Collection[str]) -> list[tuple[str, Rejection]]:
    """Returns the rows and pages of these imports that crashed or hung a worker, with their run."""
    return [
        (run, Rejection(*letter))
        for some in in_parameters(runs)
        for run, *letter in database.rows(
            "SELECT DISTINCT run, item, reason, detail FROM dead_letters "
            "WHERE run IN {runs:Array(String)} AND reason IN {reasons:Array(String)} "
            "ORDER BY run, length(item), item, detail",
            runs=some,
            reasons=list(FAULTS),
        )
    ]


def _count(
    source: str, reason: str, letters: int, last_at: int, origin: str, item: str, detail: str
) -> DeadLetterCount:
    detail, _, traceback = detail.partition("\n") if reason in FAULTS else (detail, "", "")
    return DeadLetterCount(source, reason, letters, last_at, origin, item, detail, traceback)
