"""`moodtide similar`"""

from collections.abc import Callable, Sequence
from datetime import datetime
from statistics import fmean

import click
from rich.cells import cell_len
from rich.text import Text

from moodtide.cli.commands.lead import show_lead
from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import COLOURS, excerpt, show_line, show_table, sparkline, width
from moodtide.cli.tables.comparison import duration, named, times
from moodtide.queries.catalog.similar import CLOSE, Comparison, SimilarRequest, similar
from moodtide.terminal import clock, say
from schemas.errors import InputError
from streams.core.grid import Grain

_BARS_OF_TARGET = 16
_BESIDE_THE_BARS = 66


@query_command(
    similar,
    click.Option(
        ["--against"], metavar="WATCH", help="Say whether this watch or --watch moves first."
    ),
)
def command(context: QueryContext) -> None:
    if context.given["against"] is not None:
        if context.given["within"] is not None:
            raise InputError(
                "--in searches a watch and --against compares with one. Give one of them."
            )
        show_lead(context)
        return
    request = context.request(SimilarRequest)
    answer = similar(context.results, request)
    if answer.search and context.form == "table":
        _show_search(answer.search, request.grain, context.results.moment)  # even with no match
    elif answer.search and not (request.start and request.end):
        say(f"The target is {answer.search.target.start} to {answer.search.target.end}.")
    context.show(answer, lambda _: None)


def _show_search(found: Comparison, grain: Grain, moment: Callable[[int], datetime]) -> None:
    target = found.target
    what = "the latest episode of" if found.is_episode else "the watch"
    show_line(
        f"Like {what} {target.watch!r}, {times(target, grain)}, by {named(found.series)}",
        "bold",
    )
    first, last = (clock(moment(time), grain) for time in found.span)
    show_line(f"Searched {found.watch!r} from {first} to {last}", "dim")
    rows = [target, *found.matches]
    together = -(-len(target.shape) // _BARS_OF_TARGET)
    bars = [sparkline(_pooled(row.shape, together)) for row in rows]
    room = width() - _BESIDE_THE_BARS - max(map(len, bars))
    headings = [">#", "from", ">length", ">distance", ">stretch", ">size", ">docs"]
    show_table(
        [*headings, found.main_series, *(["hashtags"] if room > 10 else [])],
        (
            [
                str(place or ""),
                clock(row.start, grain),
                duration(len(row.shape), grain),
                Text(f"{row.distance:.2f}", "" if row.distance <= CLOSE else "dim")
                if place
                else "target",
                *(f"×{getattr(row, key):.1f}" if place else "" for key in ("stretch", "size")),
                f"{row.documents:,}",
                Text(bars[place], COLOURS.get(found.main_series, "")),
                *([_hashtags(row.hashtags, room)] if room > 10 else []),
            ]
            for place, row in enumerate(rows)
        ),
    )


def _pooled(values: Sequence[float | None], together: int) -> list[float | None]:
    groups = (values[first : first + together] for first in range(0, len(values), together))
    known = ([value for value in group if value is not None] for group in groups)
    return [fmean(group) if group else None for group in known]


def _hashtags(hashtags: Sequence[str], cells: int) -> str:
    """As many as fit whole, or the start of the first."""
    shown = [f"#{hashtag}#" for hashtag in hashtags]
    while len(shown) > 1 and cell_len(" ".join(shown)) > cells:
        shown.pop()
    return excerpt(" ".join(shown), cells)
