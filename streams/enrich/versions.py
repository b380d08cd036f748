"""Builds the parts of a document's row from the document and its analysis."""

from collections.abc import Sequence
from hashlib import blake2b

import xxhash

from schemas.messages.documents import Document
from schemas.settings.watches import ALL, Watch
from streams.enrich.analyzer import Analysis
from streams.store.documents import Content, Count, Mood, Terms

_HASH_BITS = 30


_UNSTATED = Count(False, 0, 0)


def content_of(document: Document) -> Content:
    """The copy of the greatest precedence wins: whole, fetched last, with an author, by its hash.

    An exported copy has no author, and must not replace the one that it came from.
    """
    parts = (document.title, document.text, document.quoted, document.url)
    digest = xxhash.xxh3_64_intdigest("\0".join((*parts, document.author)).encode())
    rank = document.whole << 33 | document.fetched_at << 1 | bool(document.author)
    return Content(rank << _HASH_BITS | digest >> 64 - _HASH_BITS, *parts)


def mood_of(content: Content, analysis: Analysis, model: str) -> Mood:
    about = (content.precedence, analysis.kind, analysis.language, analysis.watches, model)
    if score := analysis.score:
        return Mood(*about, True, score.emotion or "", score.polarity, score.shares or ())
    return Mood(*about, False, "", 0, ())


def terms_of(content: Content, analysis: Analysis, author: int, article: bool) -> Terms:
    return Terms(
        content.precedence,
        analysis.title_cut,
        analysis.body_cut,
        analysis.hashtags,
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
