"""Reads any number of documents, oldest first, a bounded batch at a time."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any

from streams.core.grid import Key, Span
from streams.store.clickhouse import Database
from streams.watches.documents import (
    DOCUMENTS_A_READ,
    NEWEST_FIRST,
    OLDEST_FIRST,
    count_selected,
    has_clues,
    selected_keys,
    selected_rows,
    within,
)
from streams.watches.selection import Selection


@dataclass(frozen=True)
class Scan:
    """A selection's documents, oldest first.

    With no span, undated articles come before all the others. A limit keeps the latest.
    """

    database: Database
    selection: Selection
    span: Span | None
    limit: int | None

    def count(self) -> int:
        stored = count_selected(self.database, self.selection, within(self.span))
        return min(stored, self.limit or stored)

    def rows(self, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Yields these columns of the view `documents`."""
        return islice(self._rows(columns), self.limit)

    def _rows(self, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        """The engine reads the next batch while the caller is busy with this one."""
        with ThreadPoolExecutor(1) as pool:
            following = pool.submit(self._batch, columns, self._last_left_out())
            while True:
                rows, last = following.result()
                if last:
                    following = pool.submit(self._batch, columns, last)
                yield from (dict(zip(columns, row, strict=True)) for row in rows)
                if not last:
                    return

    def _last_left_out(self) -> Key | None:
        if not self.limit:
            return None
        where = within(self.span)
        keys = selected_keys(self.database, self.selection, where, NEWEST_FIRST, 1, self.limit)
        return keys[0] if keys else None

    def _end_of_batch(self, after: Key | None) -> Key | None:
        """Counted in copies, which the engine reads in order and stops reading."""
        keys, parameters = self._between(after, None)
        found = self.database.rows(
            f"SELECT posted_at, id FROM copies WHERE {keys} AND {has_clues(self.selection)} "
            f"ORDER BY posted_at, id LIMIT 1 OFFSET {DOCUMENTS_A_READ - 1:d}",
            **parameters,
        )
        return (found[0][0], found[0][1]) if found else None

    def _batch(
        self, columns: Sequence[str], after: Key | None
    ) -> tuple[Sequence[Sequence[Any]], Key | None]:
        """Returns its rows, and the key that it ends at unless it is the last."""
        last = self._end_of_batch(after)
        keys, parameters = self._between(after, last)
        rows = selected_rows(
            self.database, self.selection, columns, keys, OLDEST_FIRST, parameters=parameters
        )
        return rows, last

    def _between(self, after: Key | None, last: Key | None) -> tuple[str, dict[str, str]]:
        """Spelt out, since the primary key does not serve a comparison of tuples."""
        parts, parameters = [within(self.span)], {}
        if after:
            time, parameters["after"] = after
            parts.append(
                f"posted_at >= {time:d} AND (posted_at > {time:d} OR id > {{after:String}})"
            )
        if last:
            time, parameters["last"] = last
            parts.append(
                f"posted_at <= {time:d} AND (posted_at < {time:d} OR id <= {{last:String}})"
            )
        return " AND ".join(parts), parameters
