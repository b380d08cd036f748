"""The words in which `similar` and `lead` describe what they compared."""

from collections.abc import Sequence

from moodtide.queries.catalog.lead import LeadRow
from moodtide.queries.catalog.similar import MatchRow
from moodtide.terminal import clock, counted
from streams.core.grid import SECONDS, Grain
from streams.emotion.similarity.normalized import MOOD


def times(row: MatchRow | LeadRow, grain: Grain) -> str:
    return f"{clock(row.start, grain)} to {clock(row.end, grain)}"


def named(series: Sequence[str]) -> str:
    return "the emotions" if tuple(series) == MOOD else " and ".join(series)


def duration(buckets: int, grain: Grain) -> str:
    if grain == "1d":
        return counted(buckets, "day")
    hours, minutes = divmod(buckets * SECONDS[grain] // 60, 60)
    return " ".join(f"{n:,} {unit}" for n, unit in ((hours, "h"), (minutes, "min")) if n)
