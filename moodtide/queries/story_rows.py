"""A story as a flat row, for programs and spreadsheets."""

from collections.abc import Callable
from datetime import datetime
from itertools import zip_longest
from typing import Any

from streams.core.labels import EMOTIONS
from streams.events.story_facts import Story

STORY_COLUMNS = (
    *("words", "hashtags", "score", "documents", "voices", "polarity", *EMOTIONS),
    *("first_at", "first_id", "first_text", "first_url"),
    *("hashtags_began_at", "peak_at", "peak_documents"),
    *("id", "posted_at", "text", "url"),
)


def story_row(story: Story, ids: list[str], moment: Callable[[int], datetime]) -> dict[str, Any]:
    return {
        "words": story.words,
        "hashtags": [tag.hashtag for tag in story.hashtags],
        "score": story.score,
        "documents": story.documents,
        "voices": story.voices,
        "polarity": story.polarity,
        **dict(zip_longest(EMOTIONS, story.shares)),
        "first_at": moment(story.first.posted_at),
        "first_id": story.first.id,
        "first_text": story.first.text,
        "first_url": story.first.url,
        "hashtags_began_at": [moment(tag.began_at) for tag in story.hashtags],
        "peak_at": moment(story.peak_at),
        "peak_documents": story.peak_documents,
        "id": story.typical.id,
        "posted_at": moment(story.typical.posted_at),
        "text": story.typical.text,
        "url": story.typical.url,
        "ids": ids,
    }
