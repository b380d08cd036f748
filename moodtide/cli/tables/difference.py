"""What a replay changes."""

from datetime import datetime

from moodtide.actions.replay.difference import Difference
from moodtide.cli.tables.base import show_line, show_table
from moodtide.terminal import clock, counted
from schemas.settings.watches import ALL

_MOST_ROWS = 10
_OTHER_CHANGES = {
    "rescored": "scores changed",
    "resegmented": "words changed",
    "rekinded": "kind changed",
    "rewritten": "text, author or link changed",
    "retimed": "time changed",
}


def show_difference(difference: Difference) -> None:
    found = difference.documents
    if difference.settings:
        show_line(f"Settings: {'; '.join(difference.settings)}.")
    if difference.is_empty and difference.settings:
        show_line("No document or turning point changes. Series and word lists may.", "bold")
    elif difference.is_empty:
        show_line("No difference.", "bold")
    else:
        _show_documents(difference)
        _show_turns(difference)
    if unsettled := found.counts["unsettled"]:
        show_line(
            f"Not compared: {counted(unsettled, 'document')} on pages that the live generation had "
            "not finished, and the turning points near them."
        )


def _show_documents(difference: Difference) -> None:
    found = difference.documents
    rows = {
        "gained": found.counts["gained"],
        "lost": found.counts["lost"],
        "label changed": found.labels.total(),
        **{
            f"  {was or 'none'} → {now or 'none'}": documents
            for (was, now), documents in sorted(found.labels.items(), key=_commonest)[:_MOST_ROWS]
        },
        **{text: found.counts[key] for key, text in _OTHER_CHANGES.items() if found.counts[key]},
        **{f"joined {name}": n for name, n in sorted(found.joined.items()) if name != ALL},
        **{f"left {name}": n for name, n in sorted(found.left.items()) if name != ALL},
    }
    show_table(["change", ">documents"], ([what, f"{n:,}"] for what, n in rows.items()))


def _show_turns(difference: Difference) -> None:
    def when(time: int) -> str:
        return clock(datetime.fromtimestamp(time, difference.zone))

    for verb, turns in (("appear", difference.appeared), ("vanish", difference.vanished)):
        show_line()
        title = f"Turning points that {verb}: {len(turns):,}"
        if not turns:
            show_line(title, "bold")
            continue
        # Hours are what `turns` shows unless told.
        first = sorted(turns, key=lambda turn: (turn.grain != "1h", -turn.time))[:_MOST_ROWS]
        show_table(
            ["watch", "every", "time", "series", "turn"],
            ([t.watch, t.grain, when(t.time), t.series, t.kind] for t in first),
            title + (f", such as these {_MOST_ROWS}" if len(turns) > _MOST_ROWS else ""),
        )


def _commonest(item: tuple[tuple[str, str], int]) -> tuple[int, tuple[str, str]]:
    return -item[1], item[0]
