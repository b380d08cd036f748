"""What `erase` reads from the dead letters, and takes out of them."""

from collections.abc import Collection

from producers.sources.erased import Erased
from producers.sources.sandbox.faults import FAULTS
from streams.store.clickhouse import Database, in_parameters

Place = tuple[int, int, str]  # a partition, an offset and an item

_PLACE = "concat(toString(partition), ' ', toString(offset), ' ', item)"


def unreadable_pages(database: Database) -> set[tuple[int, int]]:
    """Those that failed whole, and the imported ones with a row that might hang a parser again."""
    rows = database.rows(
        "SELECT partition, offset FROM rejections "
        "WHERE item = '' OR (run != '' AND reason IN {faults:Array(String)})",
        faults=list(FAULTS),
    )
    return {(partition, offset) for partition, offset in rows}


def blank_details(database: Database, places: Collection[Place], erased: Erased) -> None:
    """Of the letters at these places, and of any other whose detail holds an erased text."""
    rows = database.rows(
        "SELECT partition, offset, item, detail FROM rejections WHERE detail != ''"
    )
    chosen = {
        f"{partition} {offset} {item}"
        for partition, offset, item, detail in rows
        if (partition, offset, item) in places or erased.is_in(detail)
    }
    for some in in_parameters(chosen):
        database.run(
            f"ALTER TABLE rejections UPDATE detail = '' WHERE {_PLACE} IN {{some:Array(String)}} "
            "SETTINGS mutations_sync = 2",
            some=some,
        )
