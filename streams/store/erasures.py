"""The lists of erased documents, which outlive generations."""

from array import array
from collections.abc import Collection, Sequence

from producers.sources.erased import Erased
from streams.store.clickhouse import Database, in_parameters
from streams.store.documents import DocumentVersion
from streams.store.imports import id_hash
from streams.store.spans import during

_ZONES_APART = 26 * 3600  # at most
_COMPARED_CHARACTERS = 100
_COMMONPLACE_CHARACTERS = 8


class Erasures:
    """Keeps erased documents from being written again.

    The view `merged` applies the same lists, and so hides a copy that was on its way.
    """

    def __init__(self, project: Database) -> None:
        self._project = project
        self._state = 0, 0, 0
        self._erased = Erased()

    def current(self) -> Erased:
        """Reads the lists again only if they have grown."""
        project = self._project
        (state,) = project.rows(
            "SELECT (SELECT count() FROM erased_ids), (SELECT count() FROM erased_texts), "
            "(SELECT max(cutoff) FROM erased_before)"
        )
        id_rows, text_rows, cutoff = state
        if (id_rows, text_rows, cutoff) != self._state:
            ids = {id_ for (id_,) in project.rows("SELECT id FROM erased_ids")}
            digests = project.packed("SELECT DISTINCT digest FROM erased_texts ORDER BY digest")
            self._erased = Erased(ids, cutoff, array("Q", digests))
            self._state = id_rows, text_rows, cutoff
        return self._erased

    def without_erased(self, versions: Sequence[DocumentVersion]) -> list[DocumentVersion]:
        erased = self.current()
        return [version for version in versions if not erased.covers(version.id, version.posted_at)]


def record_erasure(
    project: Database, ids: Collection[str], before: int | None, links: Collection[str] = ()
) -> None:
    new = set(ids) - already_erased(project, ids)
    project.insert("erased_ids", ["id"], [[id_] for id_ in new])
    project.insert("erased_before", ["cutoff"], [[before]] if before else [])
    project.insert("erased_links", ["digest"], [[id_hash(link)] for link in links])


def record_texts(project: Database, digests: Collection[int]) -> None:
    project.insert("erased_texts", ["digest"], [[digest] for digest in digests])


def links_erased(project: Database, links: Collection[str]) -> set[str]:
    known = {digest for (digest,) in project.rows("SELECT digest FROM erased_links")}
    return {link for link in links if id_hash(link) in known}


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


def repeating(database: Database, ids: Collection[str]) -> set[str]:
    """The other documents whose own text starts as one of these does."""
    start = f"leftUTF8(text, {_COMPARED_CHARACTERS})"
    sql = (
        f"SELECT id FROM documents WHERE {start} IN (SELECT {start} FROM merged "
        f"WHERE id IN {{some:Array(String)}} AND lengthUTF8(text) >= {_COMMONPLACE_CHARACTERS})"
    )
    found = {id_ for some in in_parameters(ids) for (id_,) in database.rows(sql, some=some)}
    return found.difference(ids)


def erased_so_far(project: Database) -> tuple[int, int]:
    """Returns the number of erased ids, and the time before which all is erased, or 0."""
    ((ids, cutoff),) = project.rows(
        "SELECT (SELECT count() FROM erased_ids), (SELECT max(cutoff) FROM erased_before)"
    )
    return ids, cutoff


def purge(database: Database, project: Database) -> None:
    erased = is_erased(project)
    for table in ("threads", "copies"):
        database.run(f"ALTER TABLE {table} DELETE WHERE {erased} SETTINGS mutations_sync = 2")


def note_unquoted(project: Database, buckets: Collection[int]) -> None:
    project.insert("unquoted_buckets", ["bucket"], [[bucket] for bucket in buckets])


def unquoted_buckets(project: Database) -> list[int]:
    return [bucket for (bucket,) in project.rows("SELECT DISTINCT bucket FROM unquoted_buckets")]


def forget_unquoted(project: Database) -> None:
    project.run("TRUNCATE TABLE unquoted_buckets")


def is_erased(project: Database) -> str:
    """SQL for a row of `copies`, `merged` or `threads`."""
    cutoff = project.value("SELECT max(cutoff) FROM erased_before")
    before = during("posted_at", (0, cutoff))
    return f"({before} OR id IN (SELECT id FROM {project.name}.erased_ids))"
