"""`moodtide word`"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import show_line, show_table
from moodtide.cli.tables.posts import show_posts
from moodtide.cli.tables.words import bar, mix, show_words
from moodtide.queries.catalog.word import WordHistoryRow, WordRequest, word
from moodtide.queries.registry import Row
from moodtide.queries.results import Results
from moodtide.terminal import clock, counted, signed
from streams.core.grid import Grain

# In a table of all three parts:
_COMPANIONS = 10
_POSTS = 3


@query_command(word)
def command(context: QueryContext) -> None:
    request = context.request(WordRequest)
    if request.show or context.form != "table":
        _show(context, request)
    elif _show(context, replace(request, limit=None)):
        show_line()
        _show(context, replace(request, show="companions", limit=request.limit or _COMPANIONS))
        show_line()
        show_line("The latest posts", "bold")
        _show(context, replace(request, show="posts", limit=request.limit or _POSTS))


def _show(context: QueryContext, request: WordRequest) -> list[Row]:
    return context.show(word(context.results, request), partial(_table, context.results, request))


def _table(results: Results, request: WordRequest, rows: Sequence[Any]) -> None:
    if request.show == "posts":
        show_posts(rows, results.segmenter)
    elif request.show == "companions":
        show_words(rows, f"Words that come with {request.spelling}")
    else:
        _show_history(rows, request.grain, request.spelling)


def _show_history(rows: Sequence[WordHistoryRow], grain: Grain, word: str) -> None:
    most = max(row.documents for row in rows)
    show_table(
        ["time", ">documents", ">share", ">rank", ">polarity", "emotion", ""],
        (
            [
                clock(row.time, grain),
                f"{row.documents:,}",
                f"{row.share:.1%}",
                f"{row.rank:,}" if row.rank else "",
                signed(row.polarity),
                mix(row, 1),
                bar(row.documents / most),
            ]
            for row in rows
        ),
        f"{word}: {counted(sum(row.documents for row in rows), 'document')}",
    )
