"""Reads any number of documents, oldest first, a bounded portion at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from streams.core.grid import Span
from streams.store.clickhouse import Database
from streams.store.spans import during
from streams.watches.selection import Selection

DOCUMENTS_A_READ = 4000

_Key = Sequence[Any]  # a time and an id, which the table is sorted by


@dataclass(frozen=True)
class Scan:
    """With no span, undated articles come too, before all the others. A limit keeps the latest."""

    database: Database
    selection: Selection
    span: Span | None
    limit: int | None

    def count(self) -> int:
        sql = f"SELECT count() FROM documents WHERE {self._range} AND {self.selection.condition}"
        stored: int = self.database.value(sql, **self.selection.parameters)
        return min(stored, self.limit or stored)

    def rows(self, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Of the view `documents`, and `whole` and `article`."""
        return islice(self._rows(columns), self.limit)

    @property
    def _range(self) -> str:
        return during("posted_at", self.span) if self.span else "true"

    def _rows(self, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        after = self._last_left_out()
        while True:
            last = self._end_of_portion(after)
            for row in self._read(columns, after, last):
                yield dict(zip(columns, row, strict=True))
            if not last:
                return
            after = last

    def _last_left_out(self) -> _Key | None:
        if not self.limit:
            return None
        keys = self.database.rows(
            f"SELECT posted_at, id FROM documents WHERE {self._range} "
            f"AND {self.selection.condition} "
            f"ORDER BY posted_at DESC, id DESC LIMIT 1 OFFSET {self.limit:d}",
            **self.selection.parameters,
        )
        return keys[0] if keys else None

    def _end_of_portion(self, after: _Key | None) -> _Key | None:
        """Counted in copies, which the engine reads in order and stops reading."""
        keys, parameters = self._between(after, None)
        found = self.database.rows(
            f"SELECT posted_at, id FROM copies WHERE {keys} "
            f"ORDER BY posted_at, id LIMIT 1 OFFSET {DOCUMENTS_A_READ - 1:d}",
            **parameters,
        )
        return found[0] if found else None

    def _read(
        self, columns: Sequence[str], after: _Key | None, last: _Key | None
    ) -> Sequence[Sequence[Any]]:
        keys, parameters = self._between(after, last)
        # Only the view `merged` knows these. A precedence's top bit says that the text is whole.
        flags = {
            "whole": f"id NOT IN (SELECT id FROM merged WHERE {keys} AND present "
            "AND NOT bitTest(precedence, 63))",
            "article": f"id IN (SELECT id FROM merged WHERE {keys} AND present AND article)",
        }
        fields = (f"toBool({flags[name]})" if name in flags else name for name in columns)
        return self.database.rows(
            f"SELECT {', '.join(fields)} FROM documents "
            f"WHERE {keys} AND {self.selection.condition} ORDER BY posted_at, id",
            **parameters,
            **self.selection.parameters,
        )

    def _between(self, after: _Key | None, last: _Key | None) -> tuple[str, dict[str, str]]:
        """Spelt out, since the primary key does not serve a comparison of tuples."""
        parts, parameters = [self._range], {}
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
