"""The table and the verdict of `similar`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from statistics import fmean

from rich.cells import cell_len
from rich.text import Text

from moodtide.cli.tables.base import COLOURS, excerpt, show_line, show_table, sparkline, width
from moodtide.queries.results import Row
from moodtide.queries.similar_results import CLOSE, Likenesses
from moodtide.terminal import clock, counted
from streams.core.grid import SECONDS, Grain
from streams.emotion.similarity.normalized import MOOD

_BARS_OF_TARGET = 16
_BESIDE_THE_BARS = 66


def show_likenesses(found: Likenesses, grain: Grain, moment: Callable[[int], datetime]) -> None:
    target = found.target
    what = "the latest episode of" if found.is_episode else "the watch"
    show_line(
        f"Like {what} {target['watch']!r}, {_times(target, grain)}, by {_named(found.series)}",
        "bold",
    )
    first, last = (clock(moment(time), grain) for time in found.searched)
    show_line(f"Searched {found.watch!r} from {first} to {last}", "dim")
    rows = [target, *found.matches]
    together = -(-len(target["shape"]) // _BARS_OF_TARGET)
    bars = [sparkline(_pooled(row["shape"], together)) for row in rows]
    room = width() - _BESIDE_THE_BARS - max(map(len, bars))
    headings = [">#", "from", ">length", ">distance", ">stretch", ">size", ">docs"]
    show_table(
        [*headings, found.main_series, *(["hashtags"] if room > 10 else [])],
        (
            [
                str(place or ""),
                clock(row["start"], grain),
                _duration(len(row["shape"]), grain),
                Text(f"{row['distance']:.2f}", "" if row["distance"] <= CLOSE else "dim")
                if place
                else "target",
                *(f"×{row[key]:.1f}" if place else "" for key in ("stretch", "size")),
                f"{row['documents']:,}",
                Text(bars[place], COLOURS.get(found.main_series, "")),
                *([_hashtags(row["hashtags"], room)] if room > 10 else []),
            ]
            for place, row in enumerate(rows)
        ),
    )


def show_lead(row: Row, grain: Grain) -> None:
    watch, against = row["watch"], row["against"]
    show_line(
        f"{watch!r} and {against!r}, {_times(row, grain)}, by {_named(row['series'])}", "bold"
    )
    if row["correlation"] is None:
        show_line("No clear relation: they have too few buckets in common, or one never moves.")
    elif not row["related"]:
        show_line(
            f"No clear relation, with either ahead by less than {_duration(row['reach'], grain)}. "
            f"Their best correlation, {row['correlation']:.2f}, is too weak or could be chance."
        )
    else:
        if row["leader"]:
            follower = against if row["leader"] == watch else watch
            verdict = (
                f"{row['leader']!r} leads {follower!r} by {_duration(abs(row['lead']), grain)}"
            )
        else:
            verdict = "They move together, and neither leads"
        show_line(f"{verdict} (correlation {row['correlation']:.2f}).")
        if row["lead_least"] < row["lead_most"]:
            least, most = (_ahead(row, row[key], grain) for key in ("lead_least", "lead_most"))
            show_line(f"The lead varies: mostly between {least} and {most}.")


def _ahead(row: Row, buckets: int, grain: Grain) -> str:
    leader = row["watch"] if buckets > 0 else row["against"]
    return f"{_duration(abs(buckets), grain)} for {leader!r}" if buckets else "none"


def _times(row: Row, grain: Grain) -> str:
    return f"{clock(row['start'], grain)} to {clock(row['end'], grain)}"


def _named(series: Sequence[str]) -> str:
    return "the emotions" if tuple(series) == MOOD else " and ".join(series)


def _duration(buckets: int, grain: Grain) -> str:
    if grain == "1d":
        return counted(buckets, "day")
    hours, minutes = divmod(buckets * SECONDS[grain] // 60, 60)
    return " ".join(f"{n:,} {unit}" for n, unit in ((hours, "h"), (minutes, "min")) if n)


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
