"""Puts a watch's day into two or three sentences."""

from moodtide.queries.levels.rows import LevelRow
from moodtide.wording import Wording

_MANIFOLD = 2  # from this ratio on, "2.5 times" reads better than "150% more"


def summary_of(say: Wording, row: LevelRow) -> str:
    return say.sentences(_volume(say, row), *(_feeling(say, row) if row.documents else ()))


def _volume(say: Wording, row: LevelRow) -> str:
    key, ratio = str(row.volume), row.ratio or 0
    if row.ratio is not None:
        key = "times" if ratio >= _MANIFOLD else f"{key}_by"
    return say(
        f"today.{key}",
        posts=say.count("posts", row.documents),
        usual=f"{row.usual_documents or 0:,}",
        times=f"{ratio:,.1f}",
        share=say.share(abs(ratio - 1)),
    )


def _feeling(say: Wording, row: LevelRow) -> tuple[str, ...]:
    if row.polarity is None:
        return (say("today.too_few"),)
    tone = say(f"today.{row.mood_kind}", tone=say(f"moods.{row.tone}"))
    changes = say("told.also").join(
        say(
            "told.more",
            emotion=say(f"series.{name}"),
            share=say.share(getattr(row, name)),
            usual=say.share(getattr(row, f"usual_{name}")),
        )
        for name in row.unusual
    )
    return tone, changes and say("told.unusual", usual=say("told.usual"), changes=changes)
