"""Says where each post's cues stand, since a browser has no segmenter to find them with."""

from functools import cache
from typing import Any

from moodtide.queries.results import Row
from schemas.settings.vocabulary import Vocabulary
from streams.emotion.evidence.cue_places import Place, cue_places
from streams.text.words import segmenter_for


def marked(rows: list[Row], vocabulary: Vocabulary) -> list[Row]:
    """With `marks` and `title_marks` on every post, however deep it lies."""
    segmenter = cache(lambda: segmenter_for(vocabulary))  # a trend need not wait for it to load

    def places(text: str, cues: list[str] | None) -> list[Place]:
        return cue_places(text, cues, segmenter()) if text and cues else []

    def visit(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(visit, value))
        if not isinstance(value, dict):
            return value
        if "cues" in value:
            return value | {
                "marks": places(value["text"], value["cues"]),
                "title_marks": places(value["title"], value["cues"]),
            }
        return value | {k: visit(v) for k, v in value.items() if isinstance(v, list | dict)}

    return list(map(visit, rows))
