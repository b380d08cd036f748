"""Reads the documents of blocks that are to be counted, and keeps the blocks."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from schemas.settings.watches import ALL
from streams.hotwords.blocks import Block, Members
from streams.hotwords.packing import pack, unpack
from streams.hotwords.sql.batches import MOOD_SQL, facts_of
from streams.hotwords.sql.buckets import LOT, MARK
from streams.hotwords.tree import Node
from streams.store import native
from streams.store.clickhouse import Database, in_parameters, read_arrays
from streams.store.spans import during_any
from streams.text.batch import CutText
from streams.watches.selection import Selection

MOST_A_QUERY = 200  # blocks


class Wanted(NamedTuple):
    """A node of a selection's day."""

    selection: Selection
    day: int  # its start
    node: Node


class Texts(NamedTuple):
    members: Members
    texts: list[CutText]
    mark: int


def read_texts(database: Database, leaves: Sequence[Wanted]) -> list[Texts]:
    """Reads them in one query. Their selections differ at most in their watches."""
    watches = sorted({leaf.selection.watch for leaf in leaves})
    selection, first = leaves[0].selection, leaves[0].node
    condition, held_by = selection.condition, "[]"
    if len(watches) > 1:
        held_by = f"({_wanted_by(leaves, watches)} AS held_by)"
        condition = f"{replace(selection, watch=ALL).condition} AND notEmpty(held_by)"
    if first.parts > 1:  # it has the query to itself
        condition += f" AND cityHash64(id) % {first.parts:d} = {first.part:d}"
    (times,) = during_any("posted_at", [leaf.node.span for leaf in leaves])
    rows = database.rows(
        f"SELECT posted_at, id, {MOOD_SQL}, {LOT}, {MARK}, {held_by}, "
        "title_cut, body_cut, hashtags, author, article "
        f"FROM merged WHERE {times} AND present AND {condition}",
        watches=watches,
        **selection.parameters,
    )
    rows = sorted(rows, key=itemgetter(0, 1))  # ORDER BY would triple the cost of the query
    lots, marks = (np.array([row[at] for row in rows], np.uint64) for at in (3, 4))
    members, texts = Members(*facts_of(rows), lots), [CutText._make(row[6:]) for row in rows]
    places: dict[str, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        for watch in row[5] or watches:
            places[watch].append(place)

    def of(leaf: Wanted) -> Texts:
        own = np.array(places[leaf.selection.watch], np.intp)
        own = own[slice(*members.times[own].searchsorted(leaf.node.span))]
        some = Members._make(column[own] for column in members)
        return Texts(some, [texts[at] for at in own.tolist()], int(marks[own].sum()))

    return list(map(of, leaves))


def stored_fingerprints(database: Database, wanted: Collection[Wanted]) -> set[tuple[str, int]]:
    """Returns the watch and fingerprint of each block that is stored for these watches and days."""
    days = sorted({one.day for one in wanted})
    return {
        (watch, fingerprint)
        for watches in in_parameters({one.selection.watch for one in wanted})
        for first in range(0, len(days), 10 * MOST_A_QUERY)
        for watch, fingerprint in database.rows(
            "SELECT watch, fingerprint FROM word_blocks "
            "WHERE watch IN {watches:Array(String)} AND day IN {days:Array(UInt32)}",
            watches=watches,
            days=days[first : first + 10 * MOST_A_QUERY],
        )
    }


def read_blocks(database: Database, wanted: Collection[Wanted]) -> Iterator[tuple[int, Block]]:
    """Yields those that are stored, with their fingerprints."""
    for (fingerprint,), packed in read_arrays(
        database,
        "SELECT [fingerprint], block FROM word_blocks "
        "WHERE (watch, day, slot) IN {slots:Array(Tuple(String, UInt32, UInt32))} "
        "AND fingerprint IN {fingerprints:Array(UInt64)} LIMIT 1 BY fingerprint",
        ("<u8", "u1"),
        slots=[(one.selection.watch, one.day, one.node.slot) for one in wanted],
        fingerprints=[one.node.fingerprint for one in wanted],
    ):
        yield int(fingerprint), unpack(packed.data)


def write_blocks(database: Database, blocks: Sequence[tuple[Wanted, Block]]) -> None:
    if not blocks:
        return
    places = [(one.day, one.node.slot, *one.node.span) for one, _ in blocks]
    marks = [(one.node.mark, one.node.fingerprint) for one, _ in blocks]
    numbers = *np.array(places, np.uint32).T, *np.array(marks, np.uint64).T
    names = "day", "slot", "starts_at", "ends_at", "mark", "fingerprint"
    columns = dict(zip(names, map(native.numbers, numbers), strict=True))
    columns["watch"] = native.strings(one.selection.watch for one, _ in blocks)
    columns["block"] = native.blobs([pack(block) for _, block in blocks])
    database.insert_blocks("word_blocks", [native.block(len(blocks), columns)])


def _wanted_by(leaves: Sequence[Wanted], watches: Sequence[str]) -> str:
    """SQL for the watches that have a document in one of these leaves.

    The leaves' edges cut time into stretches. Each pair of a watch and a stretch has a number.
    """
    edges = sorted({edge for leaf in leaves for edge in leaf.node.span})
    pairs = [
        (watches.index(selection.watch) + 1) * len(edges) + stretch
        for selection, _, node in leaves
        for stretch in range(*map(edges.index, node.span))
    ]
    numbers = list(range(len(edges), (len(watches) + 1) * len(edges), len(edges)))
    stretch_sql = f"indexOf({edges}, roundDown(toInt64(posted_at), {edges})) - 1"
    return (
        f"arrayFilter(name -> transform(name, {{watches:Array(String)}}, {numbers}, 0) "
        f"+ {stretch_sql} IN {pairs}, watches)"
    )
