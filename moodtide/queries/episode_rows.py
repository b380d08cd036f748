"""An explained episode as flat rows, for spreadsheets."""

from collections.abc import Iterator
from typing import Any

from streams.events.phases import PHASES

Row = dict[str, Any]

_OF_A_POST = ("id", "posted_at", "emotion", "polarity", "salience", "cues", "title", "text", "url")
EPISODE_COLUMNS = (
    *("episode", "start", "end", "confirmed", "turns", "subjects", "features"),
    *("phase", "documents", "words", *_OF_A_POST),
)


def flat_rows(episode: Row) -> Iterator[Row]:
    """One for each post. An episode with none still has one."""
    shared = {
        "episode": episode["time"],
        **{key: episode[key] for key in ("start", "end", "confirmed")},
        "turns": [f"{turn['series']} {turn['kind']}" for turn in episode["turns"]],
        "subjects": [" ".join(one["words"] or one["hashtags"][:1]) for one in episode["subjects"]],
        "features": [feature["cue"] for feature in episode["features"]],
    }
    for phase in PHASES:
        told = episode[phase]
        words = [hot["word"] for hot in told["words"]]
        about = shared | {"phase": phase, "documents": told["documents"], "words": words}
        for post in told["posts"] or ([{}] if phase == "during" else []):
            yield about | {key: post.get(key) for key in _OF_A_POST}
