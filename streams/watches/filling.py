"""Fills in the history of a watch that was added, changed or removed, the newest slice first."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from schemas.settings.watches import ALL
from streams.core.grid import SECONDS, Grid, Span
from streams.store.documents import Searched, write_additions
from streams.store.generations import Generation
from streams.store.portions import Portions
from streams.store.watch_lists import Entry
from streams.watches.changes import Touched, together, touched_by, touched_where
from streams.watches.inheritance import stamp_comments
from streams.watches.membership import DOCUMENTS_A_WRITE
from streams.watches.patterns import FOLDED_TEXT, has_clue
from streams.watches.stamps import Stamper

NOT_BEGUN = 2**32 - 1  # later than any document
FIRST_SECONDS = 2 * SECONDS["1d"]
# The weeks after a slice depend on it and are worked out again, so slices are few and grow fast.
_GROWTH = 8


class Slice(NamedTuple):
    entries: Sequence[Entry]
    span: Span  # the last one starts at 0, and so has the undated articles


def unfilled(generation: Generation) -> dict[Entry, int]:
    """Returns the watches that still lack history, each with the time back to which it has it."""
    if not (late := [entry for entry in generation.watch_list.entries if entry.late]):
        return {}
    rows = generation.project.rows(
        "SELECT number, min(reached) FROM watch_fills "
        f"WHERE generation = {generation.number:d} GROUP BY number"
    )
    reached = {row[0]: row[1] for row in rows}
    return {entry: time for entry in late if (time := reached.get(entry.number, NOT_BEGUN))}


def next_slice(generation: Generation) -> Slice | None:
    """The watches that have least go first, and together."""
    if not (waiting := unfilled(generation)):
        return None
    end = max(waiting.values())
    start = slice_start(end, dated_span(generation), Grid("1d", generation.analysis.zone))
    return Slice([entry for entry, reached in waiting.items() if reached == end], (start, end))


def dated_span(generation: Generation) -> Span:
    """The times of the oldest and the newest document, or zeros."""
    ((oldest, newest),) = generation.database.rows(
        "SELECT (SELECT any(posted_at) FROM (SELECT posted_at FROM copies WHERE posted_at > 0 "
        "ORDER BY posted_at LIMIT 1)), (SELECT max(posted_at) FROM copies)"
    )
    return oldest, newest


def slice_start(end: int, stored: Span, days: Grid) -> int:
    """Slices meet at midnight, so that no day is counted in two of them."""
    oldest, newest = stored
    start = min(newest, end) - max(FIRST_SECONDS, (_GROWTH - 1) * (newest - end))
    midnight = days.start(days.number(max(start, oldest)))
    return midnight if midnight > oldest else 0


def stamp(generation: Generation, piece: Slice) -> Touched:
    """Stamps the slice's documents. Returns where its watches, and `all`, have ever had any.

    That includes what a former definition held, whose results must be worked out again too.
    """
    database, (start, end) = generation.database, piece.span
    during = f"posted_at >= {start:d} AND posted_at < {end:d}"
    stamper = Stamper(piece.entries, generation.analysis.vocabulary)
    # A row of stamps has no text. Any other may be the version that wins.
    candidates = (
        f"{during} AND {has_clue(stamper.matcher.clues)} AND tupleElement(folded, 'precedence') > 0"
    )
    moved = [stamp_comments(database, stamper, during)]
    for portion in Portions(database, "copies", candidates, DOCUMENTS_A_WRITE, FOLDED_TEXT):
        rows = database.rows(f"SELECT posted_at, id, folded FROM copies WHERE {portion}")
        additions = stamper.additions((time, id_, Searched(*one)) for time, id_, one in rows)
        times = write_additions(database, additions)
        if elsewhere := {time for time in times if not start <= time < end}:
            moved.append(touched_by(database, {one.id for one in additions}, elsewhere))
    touched = together([touched_where(database, during), *moved])
    return {name: touched.get(name, set()) for name in (ALL, *(one.name for one in piece.entries))}


def note_filled(generation: Generation, entries: Collection[Entry], reached: int) -> None:
    """Call it once the results are up to date, so that a fill that is cut off redoes the slice."""
    rows = [[generation.number, entry.number, reached] for entry in entries]
    generation.project.insert("watch_fills", ["generation", "number", "reached"], rows)
