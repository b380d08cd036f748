"""Reads stored documents back, such as those whose pages have left the log, for a replay."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from streams.store.clickhouse import Database, in_parameters
from streams.store.documents import Content, Count
from streams.store.portions import Portions

DOCUMENTS_A_READ = 2000


@dataclass(frozen=True)
class Stored:
    posted_at: int
    id: str
    content: Content
    counts: tuple[Count, ...]  # likes, comments and reposts
    author: int
    article: bool
    region: str
    sources: list[str]
    timed_by_id: bool
    author_lot: int
    platform: str
    root_id: str
    parent_id: str

    @property
    def title(self) -> str:
        return self.content.title

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def quoted(self) -> str:
        return self.content.quoted


def any_page(column: str, comparison: str, offsets: Mapping[int, int]) -> str:
    """SQL: does an offset in `first_pages` or `last_pages` compare so with its partition's?"""
    bounds = [offsets.get(partition, 0) for partition in range(max(offsets, default=0) + 1)]
    return f"arrayExists((p, o) -> o {comparison} {bounds}[p + 1], {column}.1, {column}.2)"


def logged_sources(database: Database, documents: Sequence[Stored]) -> dict[str, set[str]]:
    """Returns the sources of those documents that this generation has read from the log."""
    times = {stored.id: stored.posted_at for stored in documents}
    return {
        id_: set(sources)
        for ids in in_parameters(times)
        for id_, sources in database.rows(
            "SELECT id, sources FROM merged WHERE id IN {ids:Array(String)} AND ("
            "posted_at IN {times:Array(UInt32)} OR posted_at IN "
            "(SELECT posted_at FROM stated_times WHERE id IN {ids:Array(String)})) "
            f"AND present AND {any_page('last_pages', '>=', {})}",
            ids=ids,
            times=list({times[id_] for id_ in ids}),
        )
    }


class StoredDocuments:
    """The rows of `merged` that meet a condition, a bounded number at a time."""

    def __init__(self, database: Database, condition: str) -> None:
        self._database = database
        self._portions = Portions(database, "merged", condition, DOCUMENTS_A_READ)

    def __len__(self) -> int:
        return self._portions.documents

    def batches(self) -> Iterator[str]:
        """Yields conditions for `read` that each pick a bounded number of the documents."""
        return iter(self._portions)

    def read(self, portion: str) -> list[Stored]:
        rows = self._database.rows(
            "SELECT posted_at, id, (precedence, title, text, quoted, url), "
            "[likes, comments, reposts], author, article, region, sources, timed_by_id, "
            f"author_lot, platform, root_id, parent_id FROM merged WHERE {portion}"
        )
        return [
            Stored(time, id_, Content(*content), tuple(map(Count._make, counts)), *rest)
            for time, id_, content, counts, *rest in rows
        ]


class Expired(StoredDocuments):
    """The documents with a copy on a page before the log's `starts`. With no `starts`, all.

    `logged_only` leaves out those that were themselves carried, and have had no copy since.
    """

    def __init__(
        self, database: Database, starts: Mapping[int, int] | None, *, logged_only: bool = False
    ) -> None:
        condition = "present"
        if starts is not None:
            condition += f" AND {any_page('first_pages', '<', starts)}"
        if logged_only:
            condition += f" AND {any_page('last_pages', '>=', {})}"
        super().__init__(database, condition)
