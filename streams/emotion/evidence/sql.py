"""Reads the most salient documents of a selection."""

from streams.core.grid import Span
from streams.core.labels import SCALE
from streams.store.clickhouse import Database
from streams.store.documents import Key, rows_at
from streams.text.batch import CutText
from streams.watches.documents import Order, selected_keys, within
from streams.watches.selection import Selection

_COMPARED_CHARACTERS = 1000  # of a cut text, to tell whether it is a copy
_MOST_SALIENT_FIRST = Order((f"-toInt64(round(ifNull(salience, 0) * {SCALE:d}))", "posted_at"))


def most_salient(
    database: Database, selection: Selection, span: Span | None, limit: int
) -> tuple[list[Key], list[CutText]]:
    """Of the scored documents, with the start of each one's words. Of equals, the earliest."""
    where = f"{within(span)} AND salience IS NOT NULL"
    keys = selected_keys(database, selection, where, _MOST_SALIENT_FIRST, limit)
    starts = (f"leftUTF8({cut}, {_COMPARED_CHARACTERS:d})" for cut in ("title_cut", "body_cut"))
    found = rows_at(database, "merged", f"{', '.join(starts)}, author, article", keys)
    keys = [key for key in keys if key[1] in found]
    rows = (found[id_] for _, id_ in keys)
    return keys, [CutText(title, body, (), *about) for title, body, *about in rows]
