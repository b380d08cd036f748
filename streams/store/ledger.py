"""The author salt, the erasure lists and the withdrawn imports, as ClickHouse holds them.

The log holds them too. Each side is given what it lacks, so either can be lost.
"""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from schemas.messages.ledger import LedgerEntry, Row
from streams.store.clickhouse import Database
from streams.store.generations import Catalogue

_ENTRY_CHARACTERS = 100_000
_TEXTS = "erased_texts"


@dataclass
class Ledger:
    salt: str = ""
    erased: dict[str, set[Row]] = field(default_factory=dict)
    # The rows of `_TEXTS`, packed, since `erase --before` can leave many millions.
    digests: "array[int]" = field(default_factory=lambda: array("Q"))
    switch: int = 0
    withdrawn: frozenset[str] = frozenset()

    @property
    def mark(self) -> tuple[str, int, int]:
        """Changes whenever the ledger does, since its lists only grow."""
        rows = sum(map(len, self.erased.values())) + len(_distinct(self.digests))
        return self.salt, rows, self.switch

    def add(self, entry: LedgerEntry) -> None:
        self.salt = entry.salt or self.salt
        for table, rows in entry.erased.items():
            if table == _TEXTS:
                self.digests.extend(int(digest) for (digest,) in rows)
            else:
                self.erased.setdefault(table, set()).update(rows)
        if entry.switch > self.switch:
            self.switch, self.withdrawn = entry.switch, entry.withdrawn

    def beyond(self, other: "Ledger") -> Iterator[LedgerEntry]:
        """Yields the entries that `other` lacks, each small enough for a message."""
        if self.salt not in ("", other.salt):
            yield LedgerEntry(salt=self.salt)
        for table, rows in self.erased.items():
            for some in _in_groups(rows - other.erased.get(table, set())):
                yield LedgerEntry(erased={table: some})
        new = np.setdiff1d(_distinct(self.digests), _distinct(other.digests), assume_unique=True)
        for some in _in_groups((int(digest),) for digest in new):
            yield LedgerEntry(erased={_TEXTS: some})
        if self.switch > other.switch:
            yield LedgerEntry(switch=self.switch, withdrawn=self.withdrawn)


def stored_ledger(catalogue: Catalogue) -> Ledger:
    project = catalogue.database
    ledger = Ledger(project.value("SELECT min(salt) FROM author_salt"))
    for table, columns in _erasure_lists(project).items():
        sql = f"SELECT {', '.join(columns)} FROM {table}"
        if table == _TEXTS:
            ledger.digests.frombytes(project.packed(sql))
        ledger.erased[table] = set() if table == _TEXTS else set(map(tuple, project.rows(sql)))
    if pointer := catalogue.pointer():
        ledger.switch = pointer.switch
        ledger.withdrawn = catalogue.all_made()[pointer.live].withdrawn
    return ledger


def recover(catalogue: Catalogue, stored: Ledger, logged: Ledger) -> None:
    """Gives ClickHouse what it has lost. A stored salt stays, since stored hashes come from it."""
    project = catalogue.database
    if not stored.salt:
        stored.salt = catalogue.salt(logged.salt).hex()
    for entry in logged.beyond(stored):
        for table in entry.erased.keys() & stored.erased.keys():
            project.insert(table, _erasure_lists(project)[table], entry.erased[table])
        if entry.switch:
            catalogue.count_switches_from(entry.switch)


def _erasure_lists(project: Database) -> dict[str, list[str]]:
    """The tables named `erased_…`, with their columns. They only grow, and hold no text."""
    lists: dict[str, list[str]] = {}
    for table, column in project.rows(
        "SELECT table, name FROM system.columns WHERE database = {database:String} "
        "AND startsWith(table, 'erased_') ORDER BY position",
        database=project.name,
    ):
        lists.setdefault(table, []).append(column)
    return lists


def _distinct(digests: "array[int]") -> NDArray[np.uint64]:
    """`np.unique` hashes, which for so many is several times slower than sorting."""
    ordered = np.sort(np.frombuffer(digests, np.uint64))
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _in_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    size = 0
    for row in rows:
        group.append(row)
        size += len(repr(row))
        if size > _ENTRY_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group
