"""Keeps the ranked lists of hot words and hashtags."""

from collections.abc import Sequence
from typing import NamedTuple

from streams.core.grid import Span
from streams.hotwords.counts import Unit
from streams.hotwords.ranking import HotWord
from streams.hotwords.windows import Window
from streams.store.clickhouse import Database
from streams.watches.changes import Change


class WordList(NamedTuple):
    unit: Unit
    starts_at: int
    ends_at: int
    documents: int
    background_days: int
    top: list[HotWord]
    rising: list[HotWord]


def write_lists(database: Database, lists: Sequence[tuple[Change, Window, WordList]]) -> None:
    database.insert(
        "word_lists",
        ["watch", "version", "span", "slot", *WordList._fields],
        [
            [one.watch, one.version, window.name, window.slot, *words]
            for one, window, words in lists
        ],
    )


def read_list(database: Database, watch: str, unit: Unit, span: Span) -> WordList | None:
    rows = database.rows(
        f"SELECT {', '.join(WordList._fields)} FROM current_word_lists "
        "WHERE watch = {watch:String} AND unit = {unit:String} "
        f"AND starts_at = {span[0]:d} AND ends_at = {span[1]:d}",
        watch=watch,
        unit=unit,
    )
    if not rows:
        return None
    *about, top, rising = rows[0]
    return WordList._make([*about, *([HotWord(*hot) for hot in one] for one in (top, rising))])
