"""The tables of an SQLite file, which its collector may still be writing to."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from producers.importing.inputs import Input, NoDataError
from producers.importing.tables import Rows, Table, too_large, undecodable
from schemas.errors import InputError
from schemas.messages.pages import MAX_PAGE_BYTES

# The writer waits while a query is open, so each is short.
_ROWS_A_QUERY = 200
_SECONDS_FOR_A_LOCK = 30


@contextmanager
def tables_of_database(file: Input) -> Iterator[list["DatabaseTable"]]:
    with file.on_disk() as path, _explaining(file):
        address = f"{path.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, _SECONDS_FOR_A_LOCK, uri=True)) as database:
            database.text_factory = lambda raw: raw.decode(errors="surrogateescape")
            # A view or a virtual table is a program, which could run for ever.
            names = database.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 "
                "AND name NOT GLOB 'sqlite_*' ORDER BY name"
            ).fetchall()
            tables = [DatabaseTable(file, database, name) for (name,) in names]
            # MediaCrawler makes the tables of every platform, whichever it collects.
            if not (filled := [table for table in tables if table.has_rows()]):
                raise NoDataError(f"{file.label} is a database with no rows.")
            yield filled


class DatabaseTable(Table):
    description = "SQLite"

    def __init__(self, file: Input, database: sqlite3.Connection, name: str) -> None:
        self.name, self.place = name, f"{name} row"
        self._file, self._database = file, database
        self._quoted = '"' + name.replace('"', '""') + '"'
        self._names = [column[0] for column in self._select("*", "LIMIT 0").description]

    @property
    def names(self) -> list[str]:
        return self._names

    def has_rows(self) -> bool:
        return bool(self._select("1", "LIMIT 1").fetchall())

    def rows(self) -> Rows:
        with _explaining(self._file):
            for number, cells in enumerate(self._records(), 1):
                texts = (None if isinstance(cell, bytes) else cell for cell in cells)
                row = json.dumps(dict(zip(self._names, texts, strict=False)), ensure_ascii=False)
                try:
                    raw = row.encode()
                except UnicodeEncodeError:
                    yield undecodable(f"{self.place} {number}")
                else:
                    fits = len(raw) <= MAX_PAGE_BYTES
                    yield (number, raw) if fits else too_large(f"{self.place} {number}")

    def _records(self) -> Iterator[list[Any]]:
        try:
            ((last,),) = self._select("min(_rowid_) - 1").fetchall()
        except sqlite3.OperationalError:  # a table WITHOUT ROWID
            yield from map(list, self._select("*"))
            return
        following = f"WHERE _rowid_ > ? ORDER BY _rowid_ LIMIT {_ROWS_A_QUERY}"
        while records := self._select("_rowid_, *", following, last).fetchall():
            last = records[-1][0]
            yield from (cells for _, *cells in records)

    def _select(self, columns: str, rest: str = "", *values: object) -> sqlite3.Cursor:
        return self._database.execute(f"SELECT {columns} FROM {self._quoted} {rest}", values)


@contextmanager
def _explaining(file: Input) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise InputError(
            f"{file.label} is an SQLite file that is locked, cut short or damaged ({error})."
        ) from error
