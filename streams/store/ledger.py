"""The author salt, the erasure lists and the withdrawn imports, as ClickHouse holds them.

The log holds them too. Each side is given what it lacks, so either can be lost.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from schemas.messages.ledger import LedgerEntry, Row
from streams.store.clickhouse import Database
from streams.store.generations import Catalogue

_ENTRY_CHARACTERS = 100_000


@dataclass
class Ledger:
    salt: str = ""
    erased: dict[str, set[Row]] = field(default_factory=dict)
    switch: int = 0
    withdrawn: frozenset[str] = frozenset()

    @property
    def mark(self) -> tuple[str, int, int]:
        """Changes whenever the ledger does, since its lists only grow."""
        return self.salt, sum(map(len, self.erased.values())), self.switch

    def add(self, entry: LedgerEntry) -> None:
        self.salt = entry.salt or self.salt
        for table, rows in entry.erased.items():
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
        if self.switch > other.switch:
            yield LedgerEntry(switch=self.switch, withdrawn=self.withdrawn)


def stored_ledger(catalogue: Catalogue) -> Ledger:
    project = catalogue.database
    ledger = Ledger(project.value("SELECT min(salt) FROM author_salt"))
    for table, columns in _erasure_lists(project).items():
        rows = project.rows(f"SELECT {', '.join(columns)} FROM {table}")
        ledger.erased[table] = set(map(tuple, rows))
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


def _in_groups(rows: set[Row]) -> Iterator[list[Row]]:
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
