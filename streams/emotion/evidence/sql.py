"""Reads the most salient documents of a selection."""

from streams.core.grid import Span
from streams.store.clickhouse import Database
from streams.store.documents import Key
from streams.text.batch import CutText
from streams.watches.documents import _chosen
from streams.watches.selection import Selection

_COMPARED_CHARACTERS = 1000  # of a cut text, to tell whether it is a copy


def most_salient(
    database: Database, selection: Selection, span: Span | None, limit: int
) -> tuple[list[Key], list[CutText]]:
    """Of the scored documents, with the start of each one's words. Of equals, the earliest."""
    order = "ORDER BY salience DESC, posted_at, id"
    # The inner query reads no text, and the outer one only the granules that hold its keys.
    rows = database.rows(
        f"SELECT posted_at, id, leftUTF8(title_cut, {_COMPARED_CHARACTERS:d}), "
        f"leftUTF8(body_cut, {_COMPARED_CHARACTERS:d}), author, article "
        "FROM merged WHERE (posted_at, id) IN (SELECT posted_at, id FROM merged "
        f"WHERE present AND scored AND {_chosen(selection, span)} {order} LIMIT {limit:d}) {order}",
        **selection.parameters,
    )
    texts = [CutText(title, body, (), author, article) for *_, title, body, author, article in rows]
    return [(row[0], row[1]) for row in rows], texts
