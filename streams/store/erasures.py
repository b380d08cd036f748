"""The lists of erased documents, which outlive generations."""

from collections.abc import Collection, Sequence

from streams.store.clickhouse import Database, in_parameters
from streams.store.documents import DocumentVersion
from streams.store.spans import FINE_BUCKET, during

_ZONES_APART = 26 * 3600  # at most
_QUOTE_CHARACTERS = 100


class Erasures:
    """Keeps erased documents from being written again.

    The view `merged` applies the same lists, and so hides a copy that was on its way.
    """

    def __init__(self, project: Database) -> None:
        self._project = project
        self._rows_read = 0
        self._ids: set[str] = set()

    def without_erased(self, versions: Sequence[DocumentVersion]) -> list[DocumentVersion]:
        rows, cutoff = erased_so_far(self._project)
        if rows != self._rows_read:
            self._ids = {id_ for (id_,) in self._project.rows("SELECT id FROM erased_ids")}
            self._rows_read = rows
        return [v for v in versions if v.id not in self._ids and not 0 < v.posted_at < cutoff]


def record_erasure(project: Database, ids: Collection[str], before: int | None) -> None:
    project.insert("erased_ids", ["id"], [[id_] for id_ in ids])
    project.insert("erased_before", ["cutoff"], [[before]] if before else [])


def find_ids(database: Database, candidates: Collection[str]) -> dict[str, list[str]]:
    """Maps each candidate that is a stored document's id or link to the ids it stands for."""
    found: dict[str, list[str]] = {}
    for some in in_parameters(candidates):
        for id_, url in database.rows(
            "SELECT DISTINCT id, url FROM merged "
            "WHERE id IN {some:Array(String)} OR url IN {some:Array(String)}",
            some=some,
        ):
            for key in {id_, url}.intersection(some):
                found.setdefault(key, []).append(id_)
    return found


def already_erased(project: Database, ids: Collection[str]) -> set[str]:
    sql = "SELECT id FROM erased_ids WHERE id IN {some:Array(String)}"
    return {id_ for some in in_parameters(ids) for (id_,) in project.rows(sql, some=some)}


def count_before(database: Database, cutoff: int) -> int:
    sql = f"SELECT count() FROM documents WHERE {during('posted_at', (0, cutoff))}"
    return int(database.value(sql))


def loosely_before(database: Database, cutoff: int) -> list[str]:
    """Documents from before `cutoff` that another copy, rule or time zone could date after it."""
    rows = database.rows(
        f"SELECT DISTINCT id FROM stated_times WHERE {during('posted_at', (0, cutoff))} "
        f"AND (NOT startsWith(id, 'row-') OR posted_at >= {max(cutoff - _ZONES_APART, 0):d})"
    )
    return [id_ for (id_,) in rows]


def quoting(database: Database, ids: Collection[str]) -> set[str]:
    """The other documents that quote one of these. Weibo cuts a long quote short."""
    sql = (
        f"SELECT id FROM documents WHERE leftUTF8(quoted, {_QUOTE_CHARACTERS}) IN ("
        f"SELECT leftUTF8(text, {_QUOTE_CHARACTERS}) FROM documents "
        "WHERE id IN {some:Array(String)} AND text != '')"
    )
    found = {id_ for some in in_parameters(ids) for (id_,) in database.rows(sql, some=some)}
    return found.difference(ids)


def erased_so_far(project: Database) -> tuple[int, int]:
    """Returns the number of erased ids, and the time before which all is erased, or 0."""
    ((ids, cutoff),) = project.rows(
        "SELECT (SELECT count() FROM erased_ids), (SELECT max(cutoff) FROM erased_before)"
    )
    return ids, cutoff


def erased_buckets(database: Database, project: Database) -> list[int]:
    """Returns the 5-minute buckets in which copies of erased documents are still on disk."""
    rows = database.rows(
        f"SELECT DISTINCT {FINE_BUCKET} FROM copies WHERE posted_at != 0 AND {_is_erased(project)}"
    )
    return [bucket for (bucket,) in rows]


def purge(database: Database, project: Database) -> None:
    database.run(
        f"ALTER TABLE copies DELETE WHERE {_is_erased(project)} SETTINGS mutations_sync = 2"
    )


def _is_erased(project: Database) -> str:
    cutoff = project.value("SELECT max(cutoff) FROM erased_before")
    before = during("posted_at", (0, cutoff))
    return f"({before} OR id IN (SELECT id FROM {project.name}.erased_ids))"
