"""An event's documents, as the functions of this package take them."""

import re
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from operator import attrgetter
from typing import NamedTuple

import xxhash

from streams.core.grid import Key
from streams.text.batch import CutText

OPENING = 400  # characters of a text, which are all that is needed
# A date, a source or a speaker: what is left of a report when its headline is not copied.
_REPORTING = re.compile(
    r"\d[月日][\d,]|[近今昨]日|日前|据\w{0,12}(?:报道|消息|悉|了解|介绍|透露)|记者|通报|回应|表示|宣布"
)


class Document(NamedTuple):
    id: str
    posted_at: int
    title: str  # as it was written, like the text, whose opening is enough
    text: str
    cut: CutText
    spread: int  # its likes, comments and reposts
    news: bool

    @property
    def key(self) -> Key:
        return self.posted_at, self.id


def reads_as_news(text: str) -> bool:
    return bool(_REPORTING.search(text))


def in_order(documents: Iterable[Document]) -> list[Document]:
    return sorted(documents, key=attrgetter("posted_at", "id"))


def drawn(documents: Sequence[Document], most: int) -> list[Document]:
    """A draw by their ids, so that it changes little as an event grows."""
    if len(documents) > most:
        documents = nsmallest(most, documents, key=_lot)
    return in_order(documents)


def _lot(document: Document) -> tuple[int, str]:
    return xxhash.xxh3_64_intdigest(document.id.encode()), document.id
