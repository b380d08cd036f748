"""What an article's parser is told in `Request.context`: a feed's entry, and its earlier pages."""

import cramjam
import msgspec

from schemas.messages.documents import Document

# Each later page reads these again, so a longer article carries only its text.
MAX_SOURCE_BYTES = 2 * 1024 * 1024


class Source(msgspec.Struct, frozen=True):
    """One page of an article, as it was served."""

    url: str
    fetched_at: int
    html: str
    is_all: bool = False  # a link offered it as the whole text


class Earlier(msgspec.Struct, frozen=True, kw_only=True):
    """An article as far as it has been read."""

    article: Document
    stem: str  # of its pages' addresses
    pages: int
    repeats: int = 0  # its last pages that had only the same text again
    packed: bytes = b""  # their sources, for a mended rule. Empty once they cannot all be kept
    wants_all: bool = False  # this request is for the whole text
    ahead: tuple[str, ...] = ()  # the pages to go on with, if this request fails
    has_hole: bool = False

    @property
    def sources(self) -> list[Source]:
        if not self.packed:
            return []
        return msgspec.msgpack.decode(cramjam.zstd.decompress(self.packed), type=list[Source])


def pack(sources: list[Source]) -> bytes:
    """Pages of one article differ little, so together they take little more room than one."""
    encoded = msgspec.msgpack.encode(sources)
    return bytes(cramjam.zstd.compress(encoded)) if len(encoded) <= MAX_SOURCE_BYTES else b""


class Hint(msgspec.Struct, frozen=True, omit_defaults=True):
    title: str = ""
    posted_at: int | None = None  # when it was published, never when it was changed
    earlier: Earlier | None = None
    alone: bool = False  # the page begins an article, whatever its pager says


def write_hint(hint: Hint) -> str:
    return "" if hint == Hint() else msgspec.json.encode(hint).decode()


def read_hint(context: str) -> Hint:
    """Returns the hint in a request's context, or an empty one."""
    try:
        return msgspec.json.decode(context, type=Hint)
    except msgspec.DecodeError:
        return Hint()
