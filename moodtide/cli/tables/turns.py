"""How a turning point reads in a terminal."""

from moodtide.queries.catalog.episodes import EpisodeRow
from moodtide.queries.catalog.turns import Extremum, TurnRow

_FORMS = {"volume": "{:,.0f}", "polarity": "{:+z.2f}"}


def direction(turn: Extremum) -> str:
    return f"{'▲' if turn.kind == 'peak' else '▼'} {turn.kind}"


def values(turn: Extremum) -> tuple[str, str]:
    """At the turning point, and in its baseline."""
    form, sign = _FORMS.get(turn.series, "{:.0%}"), 1 if turn.kind == "peak" else -1
    return form.format(turn.value), form.format(turn.value - sign * turn.prominence)


def state(row: TurnRow | EpisodeRow) -> str:
    return "confirmed" if row.confirmed else "provisional"
