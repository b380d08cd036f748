"""Parts the documents that meet a condition into reads of a bounded size."""

from collections.abc import Iterator

from streams.store.clickhouse import Database

_BYTES_A_DOCUMENT = 1000


class Portions:
    """Each is a condition on the table, which has `posted_at` and `id`. The oldest comes first."""

    def __init__(
        self,
        database: Database,
        table: str,
        condition: str,
        size: int,
        text: str = "''",
        /,
        **parameters: object,
    ) -> None:
        """A document whose `text` is long counts towards the `size` as several."""
        rows = database.rows(
            f"SELECT intDiv(toUInt32(posted_at), 3600) * 3600 AS hour, count(), "
            f"sum(1 + intDiv(length({text}), {_BYTES_A_DOCUMENT:d})) FROM {table} "
            f"WHERE {condition} GROUP BY hour ORDER BY hour",
            **parameters,
        )
        self._hours: dict[int, int] = {row[0]: row[2] for row in rows}
        self._condition, self._size = condition, size
        self.documents = sum(row[1] for row in rows)

    def __iter__(self) -> Iterator[str]:
        first, size = None, 0
        for place, (hour, documents) in enumerate(self._hours.items(), 1):
            first, size = hour if first is None else first, size + documents
            if size >= self._size or place == len(self._hours):
                parts = max(1, size // self._size)
                for part in range(parts):
                    yield (
                        f"posted_at >= {first:d} AND posted_at < {hour + 3600:d} "
                        f"AND cityHash64(id) % {parts:d} = {part:d} AND {self._condition}"
                    )
                first, size = None, 0
