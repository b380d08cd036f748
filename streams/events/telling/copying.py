"""Finds the one text that an event's people posted most often, and leaves copied news aside."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from streams.events.telling.documents import Document, reads_as_news

FEWEST_COPIES = 3
_SHORTEST = 12  # characters: a crowd hits on the same few words without being told to
_REPOST = re.compile(r"// ?@")  # it says whose words it passes on
# A shared article's title, a named source, a statistic or a score.
_FACTS = re.compile(r"[『【]|^\w{2,12}:|\d[万亿%]|\d[比:-]\d")


class Copying(NamedTuple):
    copies: int  # 0 if no text was posted often enough
    first_id: str


def copying_of(documents: Sequence[Document], groups: Sequence[int], headline: str) -> Copying:
    """The documents are in order, and `groups` numbers each one's group of copies."""
    members: dict[int, list[Document]] = defaultdict(list)
    for document, group in zip(documents, groups, strict=True):
        if not _REPOST.search(document.text):
            members[group].append(document)
    waves = (
        some for some in members.values() if len(some) >= FEWEST_COPIES and _is_wave(some, headline)
    )
    largest = max(waves, key=len, default=[])
    return Copying(len(largest), largest[0].id if largest else "")


def _is_wave(copies: Sequence[Document], headline: str) -> bool:
    """Nor is it one where they only repeat what the event is called."""
    wording = copies[0].cut.body.replace("\t", "")
    if any(one.news for one in copies) or reads_as_news(wording) or _FACTS.search(wording):
        return False
    names = sorted({headline.lower(), *(tag for one in copies for tag in one.cut.hashtags)})
    for name in sorted(names, key=len, reverse=True):
        wording = wording.replace(name, "")
    return sum(map(str.isalnum, wording)) >= _SHORTEST
