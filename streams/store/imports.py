"""The record of imported pages, which outlives generations and the log."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import xxhash

from streams.store.clickhouse import Database, in_parameters


class Receipt(NamedTuple):
    """What an imported page held."""

    file: str
    run: str
    partition: int
    offset: int
    source: str
    arrived_at: int
    documents: list[int]  # by `id_hash`


def id_hash(id_: str) -> int:
    return xxhash.xxh3_64_intdigest(id_.encode())


class Import(NamedTuple):
    """One run of one file."""

    file: str
    run: str
    began_at: int


class Delivery(NamedTuple):
    run: str
    source: str


def write_receipts(project: Database, receipts: Sequence[Receipt]) -> None:
    project.insert("imported_pages", Receipt._fields, receipts)


def all_imports(project: Database) -> list[Import]:
    """Returns the imports, oldest first, withdrawn ones too."""
    rows = project.rows(
        "SELECT file, run, min(arrived_at) AS began_at FROM imported_pages "
        "GROUP BY file, run ORDER BY began_at, file, run"
    )
    return list(map(Import._make, rows))


class Standing(NamedTuple):
    """One run that is not withdrawn."""

    file: str
    run: str
    source: str
    ended_at: int
    documents: int  # one for each accepted row, repeated ones too


def standing_imports(project: Database, withdrawn: Collection[str]) -> list[Standing]:
    """The newest comes first."""
    rows = project.rows(
        "SELECT file, run, max(source), toUInt32(max(arrived_at)) AS ended_at, "
        "sum(length(documents)) FROM imported_pages FINAL "
        "WHERE NOT has({withdrawn:Array(String)}, run) "
        "GROUP BY file, run ORDER BY ended_at DESC, file, run",
        withdrawn=sorted(withdrawn),
    )
    return list(map(Standing._make, rows))


def deliveries(project: Database, ids: Collection[str]) -> dict[str, set[Delivery]]:
    """Returns, for each id, the imports that held the document."""
    by_hash = {str(id_hash(id_)): id_ for id_ in ids}
    found: dict[str, set[Delivery]] = defaultdict(set)
    for hashes in in_parameters(by_hash):
        for document, run, source in project.rows(
            "SELECT DISTINCT document, run, source FROM imported_pages "
            "ARRAY JOIN documents AS document WHERE document IN {hashes:Array(UInt64)}",
            hashes=list(map(int, hashes)),
        ):
            found[by_hash[str(document)]].add(Delivery(run, source))
    return found
