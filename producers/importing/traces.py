"""What a table's rows were known by when nothing told their platform."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from producers.importing.plans import Plan
from producers.sources.rows.former_ids import Trace
from producers.sources.rows.identity import WEIBO_ZONE, read_id
from producers.sources.rows.pages import cells_of, columns_read, row_of, texts_of
from producers.sources.rows.places import own_id_in, place_of
from producers.sources.values import UnusableError, read_json


def traces_in(plan: Plan) -> Iterator[Trace]:
    for item in plan.table.rows():
        with suppress(UnusableError):
            if isinstance(item, tuple) and (trace := _trace(plan, read_json(item[1]))):
                yield trace


def _trace(plan: Plan, raw: Any) -> Trace | None:
    plain = texts_of(cells_of(raw, columns_read(plan.plain_columns)))
    texts = plan.translation.cells(raw) if plan.translation else plain
    before, now = row_of(plain, plan.dialect), row_of(texts, plan.dialect)
    id_, posted_at = place_of(texts, plan.dialect).id, now.time(WEIBO_ZONE)
    if not (posted_at and ":" in id_):
        return None
    own_ids = {read_id(before.id, posted_at)[0], own_id_in(id_)}
    if len(own_ids) > 1:  # a database numbers its rows, and the same rows in a file had no id
        own_ids.add("")
    urls, said = (before.url, now.url), (before.text, now.text)
    return Trace(id_, posted_at, frozenset(own_ids), frozenset(urls), frozenset(said))
