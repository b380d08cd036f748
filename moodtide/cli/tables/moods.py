"""The columns of a table that has a mood in each row."""

from collections.abc import Iterator, Sequence

from moodtide.cli.tables.base import width
from moodtide.queries.moods import MoodRow
from moodtide.terminal import percent, signed
from streams.emotion.similarity.normalized import MOOD

_ROOM_FOR_ALL = 100  # columns of the terminal, for every emotion
_ROOM_FOR_BANDS = 135  # and for their bands


def mood_headings(rows: Sequence[MoodRow]) -> list[str]:
    return [">polarity", ">95% band", *(f">{name}" for name in _emotions(rows))]


def mood_cells(rows: Sequence[MoodRow]) -> Iterator[list[str]]:
    emotions, with_bands = _emotions(rows), width() >= _ROOM_FOR_BANDS
    for row in rows:
        shares = (
            f"{percent(getattr(row, name))} {band(row, name) if with_bands else ''}".strip()
            for name in emotions
        )
        yield [signed(row.polarity), band(row, "polarity").strip("()"), *shares]


def band(row: MoodRow, name: str) -> str:
    low, high = getattr(row, f"{name}_low"), getattr(row, f"{name}_high")
    if low is None:
        return ""
    if name == "polarity":
        return f"({signed(low)} to {signed(high)})"
    return f"({100 * low:.0f}–{100 * high:.0f})"


def _emotions(rows: Sequence[MoodRow]) -> Sequence[str]:
    """A narrow terminal has the greatest few."""
    known = [name for name in MOOD if any(getattr(row, name) is not None for row in rows)]
    ranked = sorted(known, key=lambda name: -sum(getattr(row, name) or 0 for row in rows))
    return [name for name in known if width() >= _ROOM_FOR_ALL or name in ranked[:2]]
