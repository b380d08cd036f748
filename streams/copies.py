"""One copy of a document, as a row of the table `copies`."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import msgspec
import xxhash

from schemas.documents import Document
from schemas.watches import ALL, Watch
from streams.reading import Reading

Pages = tuple[list[int], list[int]]  # partitions of the log, and an offset in each

_HASH_BITS = 30


class _Tuple(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Is stored as a tuple, and is several times quicker to make than a named one."""


class Content(_Tuple, frozen=True):
    precedence: int
    title: str
    text: str
    quoted: str
    url: str


class Mood(_Tuple, frozen=True):
    precedence: int
    kind: str
    language: str
    matches: list[str]
    model: str
    scored: bool
    emotion: str
    polarity: int
    shares: Sequence[int]


class Terms(_Tuple, frozen=True):
    precedence: int
    title: str
    body: str
    hashtags: list[str]
    author: int
    article: bool


class Count(NamedTuple):
    stated: bool
    fetched_at: int
    value: int


class Copy(_Tuple, frozen=True):
    posted_at: int
    id: str
    content: Content
    mood: Mood
    terms: Terms
    likes: Count
    comments: Count
    reposts: Count
    region: str
    sources: list[str]
    admitted: list[str]
    ever_matched: list[str]
    first_pages: Pages
    last_pages: Pages
    timed_by_id: bool


_UNSTATED = Count(False, 0, 0)


def content_of(document: Document) -> Content:
    """The copy of the greatest precedence wins: whole, fetched last, with an author, by its hash.

    An exported copy has no author, and must not replace the one that it came from.
    """
    parts = (document.title, document.text, document.quoted, document.url)
    digest = xxhash.xxh3_64_intdigest("\0".join((*parts, document.author)).encode())
    rank = document.whole << 33 | document.fetched_at << 1 | bool(document.author)
    return Content(rank << _HASH_BITS | digest >> 64 - _HASH_BITS, *parts)


def mood_of(content: Content, reading: Reading, model: str) -> Mood:
    about = (content.precedence, reading.kind, reading.language, reading.watches, model)
    if score := reading.score:
        return Mood(*about, True, score.emotion or "", score.polarity, score.shares or ())
    return Mood(*about, False, "", 0, ())


def terms_of(content: Content, reading: Reading, author: int, article: bool) -> Terms:
    return Terms(
        content.precedence,
        reading.title_cut,
        reading.body_cut,
        reading.hashtags,
        author,
        article,
    )


def count_of(value: int | None, fetched_at: int) -> Count:
    return _UNSTATED if value is None else Count(True, fetched_at, value)


def author_hash(author: str, salt: bytes) -> int:
    """0 where the author is unknown."""
    if not author:
        return 0
    return int.from_bytes(blake2b(author.encode(), key=salt, digest_size=8).digest())


def admitting(watches: Sequence[Watch], sources: Sequence[str]) -> list[str]:
    """The watches that take documents from any of these sources."""
    return [ALL] + [
        watch.name for watch in watches if not watch.sources or set(watch.sources) & set(sources)
    ]
