"""Reads what only the full account of an event needs."""

from collections.abc import Iterable

from streams.core.grid import Key, Span
from streams.events.telling.documents import OPENING, Document
from streams.store.clickhouse import Database
from streams.store.documents import rows_at
from streams.text.batch import CutText
from streams.watches.documents import Order, selected_keys, within
from streams.watches.selection import Selection

_SPREAD = "toInt64(ifNull(likes, 0)) + ifNull(comments, 0) + ifNull(reposts, 0)"


def documents_at(database: Database, keys: Iterable[Key]) -> list[Document]:
    columns = (
        f"posted_at, title, leftUTF8(text, {OPENING:d}), kind = 'news', "
        "title_cut, body_cut, hashtags, author, article"
    )
    return [
        Document(id_, time, title, text, CutText(*cut), 0, bool(news))
        for id_, (time, title, text, news, *cut) in rows_at(
            database, "merged", columns, keys
        ).items()
    ]


def spread_furthest(database: Database, selection: Selection, span: Span, limit: int) -> list[Key]:
    """By likes, comments and reposts. There are none where no document states any."""
    order = Order((f"-({_SPREAD})", "posted_at"))
    return selected_keys(database, selection, f"{within(span)} AND {_SPREAD} > 0", order, limit)
