"""Keeps a generation's offsets true when pages are appended to the log again, and deleted."""

from collections.abc import Mapping

from streams.store.clickhouse import Database


def follow(database: Database, starts: Mapping[int, int], ends: Mapping[int, int]) -> None:
    """The pages between these offsets now lie after `ends`, and will be read again there."""

    def moved(partition: str, offset: str) -> str:
        return " OR ".join(
            f"({partition} = {number:d} AND {offset} >= {starts[number]:d} AND {offset} < {end:d})"
            for number, end in ends.items()
        )

    bounds = [ends.get(partition, 0) for partition in range(max(ends) + 1)]
    offsets = f"(p, o) -> if({moved('p', 'o')}, toInt64({bounds}[p + 1]), o)"
    database.run(
        "ALTER TABLE copies UPDATE first_pages = "
        f"(first_pages.1, arrayMap({offsets}, first_pages.1, first_pages.2)) "
        "WHERE true SETTINGS mutations_sync = 2"
    )
    database.run(
        f"ALTER TABLE rejections DELETE WHERE {moved('partition', 'offset')} "
        "SETTINGS mutations_sync = 2"
    )
