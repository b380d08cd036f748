"""Finds and remembers the hashes under which platforms' documents are already stored or erased."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from producers.sources.rows.former_ids import (
    Hashed,
    Trace,
    known_by_link,
    link_of_posts,
    may_be_renamed,
    renamed,
)
from schemas.messages.pages import ImportedPage
from streams.store.clickhouse import Database, in_parameters
from streams.store.erasures import already_erased

_IS_HASH = "startsWith(id, 'row-')"


class FormerIds:
    def __init__(self, project: Database, generation: Database) -> None:
        self._project, self._generation = project, generation
        self._searched: set[str] = set()  # platforms, since each takes a scan

    @cached_property
    def may_exist(self) -> bool:
        return any(
            database.rows(f"SELECT 1 FROM {table} WHERE {condition} LIMIT 1")
            for database, table, condition in (
                (self._generation, "stated_times", _IS_HASH),
                (self._project, "erased_ids", _IS_HASH),
                (self._project, "former_ids", "true"),
            )
        )

    def learn_from_rows(self, traces: Sequence[Trace]) -> None:
        ids = {former: trace.id for trace in traces for former in trace.hashes()}
        erased = already_erased(self._project, ids)
        stored = _found(self._generation, "stated_times", "id", ids)
        unchanged = {(ids[former], former) for former in erased | stored}
        self._remember(unchanged)
        known = self._of({trace.id for trace in traces})
        self._remember(self._edited([trace for trace in traces if trace.id not in known]))

    def learn_from_links(self, platform: str) -> None:
        """So that a comment finds its post, though the post's file is not imported again."""
        if platform not in self._searched and (link := link_of_posts(platform)):
            stored = self._hashed("startsWith(content.5, {link:String})", link=link)
            self._remember(set(known_by_link(platform, stored)))
            self._searched.add(platform)

    def rename(self, page: ImportedPage) -> ImportedPage:
        return renamed(page, self._of) if may_be_renamed(page) and self.may_exist else page

    def _edited(self, traces: Sequence[Trace]) -> set[tuple[str, str]]:
        """A hash that is taken is left alone: it may be of another platform's equal id."""
        at: dict[int, list[Hashed]] = defaultdict(list)
        if times := list({trace.posted_at for trace in traces}):
            for one in self._hashed("posted_at IN {times:Array(UInt32)}", times=times):
                at[one.posted_at].append(one)
        pairs = {
            (trace.id, one.id)
            for trace in traces
            for one in at[trace.posted_at]
            if trace.is_of(one)
        }
        taken = _found(self._project, "former_ids", "former", {former for _, former in pairs})
        return {pair for pair in pairs if pair[1] not in taken}

    def _of(self, ids: Collection[str]) -> dict[str, str]:
        return former_ids_of(self._project, ids)

    def _hashed(self, condition: str, **parameters: object) -> Iterable[Hashed]:
        rows = self._generation.rows(
            "SELECT id, toUInt32(posted_at), content.5, if(content.3 != '', content.3, content.2) "
            f"FROM copies PREWHERE {_IS_HASH} WHERE {condition}",
            **parameters,
        )
        return map(Hashed._make, rows)

    def _remember(self, pairs: Collection[tuple[str, str]]) -> None:
        """The first choice stands, or a document's copies would part, unless another is erased."""
        chosen = self._of({id_ for id_, _ in pairs})
        erased = already_erased(self._project, {former for _, former in pairs})
        rows = [
            (id_, former, former in erased)
            for id_, former in pairs
            if id_ not in chosen or (former in erased and former != chosen[id_])
        ]
        self._project.insert("former_ids", ["id", "former", "erased"], rows)


def former_ids_of(project: Database, ids: Collection[str]) -> dict[str, str]:
    sql = (
        "SELECT id, argMin(former, (NOT erased, former)) FROM former_ids "
        "WHERE id IN {some:Array(String)} GROUP BY id"
    )
    return {
        id_: former for some in in_parameters(ids) for id_, former in project.rows(sql, some=some)
    }


def _found(database: Database, table: str, column: str, ids: Collection[str]) -> set[str]:
    sql = f"SELECT {column} FROM {table} WHERE {column} IN {{some:Array(String)}}"
    return {id_ for some in in_parameters(ids) for (id_,) in database.rows(sql, some=some)}
