"""Invented posts, as the functions that tell of an event take them."""

from collections.abc import Sequence
from typing import NamedTuple

from streams.emotion.scoring.loading import builtin_scorer
from streams.enrich.analyzer import Analyzer
from streams.events.telling.documents import Document
from streams.text.batch import CutText


class _Text(NamedTuple):
    title: str
    text: str
    quoted: str
    article: bool


def documents_of(texts: Sequence[str | tuple[str, str]]) -> list[Document]:
    """A minute apart, each by an author of its own. A pair is an article's title and text."""
    given = [
        _Text("", one, "", False) if isinstance(one, str) else _Text(*one, "", True)
        for one in texts
    ]
    return [
        Document(
            f"post{at:04}",
            1_786_000_000 + 60 * at,
            one.title,
            one.text,
            CutText(read.title_cut, read.body_cut, read.hashtags, at + 1, one.article),
            0,
            read.kind == "news",
        )
        for at, (one, read) in enumerate(
            zip(given, Analyzer(builtin_scorer()).read(given), strict=True)
        )
    ]
