"""An alert as it waits in the outbox, and its text, which can mention nobody and fits any limit."""

import sys
from collections.abc import Collection
from datetime import datetime
from urllib.parse import quote, urlsplit

import msgspec
from msgspec.structs import replace

from moodtide.terminal import one_line
from schemas.formats.addresses import origin

_LONGEST_LINK = 1200
_LEAST_PROSE_BYTES = 300  # links give way only for this
# `@all`, `<at user_id="all">` and `<!channel>` call people. Their full-width twins do not.
_DEFUSED = str.maketrans("@<>", "＠＜＞")


class Line(msgspec.Struct, frozen=True):
    text: str
    link: str = ""
    bare: str | None = None  # stands in after an erasure, if the text has words of unnamed posts
    is_apart: bool = False  # a blank line stands before it


class Move(msgspec.Struct, frozen=True, kw_only=True):
    series: str
    kind: str
    value: float
    against: float  # the baseline, or the threshold
    start: datetime
    end: datetime
    low: float | None = None  # the 95% band of a share or a polarity
    high: float | None = None


class QuotedPost(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    posted_at: datetime | None
    text: str
    url: str


class ToldEvent(msgspec.Struct, frozen=True, kw_only=True):
    """Its keys are those of `moodtide events`, but for the last two."""

    id: str
    began_at: datetime
    detected_at: datetime
    state: str
    headline: str
    summary: str
    documents: int
    voices: int
    emotion: str | None
    viewpoints: tuple[str, ...]  # the labels of the main ones
    has_grown: bool


class Payload(msgspec.Struct, frozen=True, kw_only=True):
    """What a plain webhook is sent beside the text. A field may be added with a default."""

    id: str
    kind: str
    watch: str | None = None
    source: str | None = None
    start: datetime
    end: datetime
    moves: tuple[Move, ...] = ()
    words: tuple[str, ...] = ()
    hashtags: tuple[str, ...] = ()
    posts: tuple[QuotedPost, ...] = ()
    gaps: tuple[str, ...] = ()  # the sources that may have missed documents meanwhile
    page: str = ""
    event: ToldEvent | None = None


class Alert(msgspec.Struct, frozen=True):
    facts: Payload
    lines: tuple[Line, ...]  # the first is its title

    @property
    def title(self) -> str:
        return defused(self.lines[0].text)

    def without(self, posts: Collection[QuotedPost]) -> "Alert":
        """Also without its event's own words, which may have come from any erased post."""
        quoting = tuple(post.text for post in posts if post.text)
        title, *rest = (one if one.bare is None else Line(one.bare) for one in self.lines)
        lines = [line for line in rest if line.text and not line.text.endswith(quoting)]
        facts, event = self.facts, self.facts.event
        facts = replace(
            facts,
            posts=tuple(post for post in facts.posts if post not in posts),
            event=event and replace(event, headline="", summary="", viewpoints=()),
        )
        return Alert(facts, (title, *lines))

    def fits(self, most_bytes: int) -> bool:
        """Whether its text would be whole."""
        return len(self.text(sys.maxsize).encode()) <= most_bytes

    def text(self, most_bytes: int) -> str:
        """The longest lines are cut first. The id stays, and so do the links while they can."""
        lines = [replace(line, text=defused(line.text)) for line in self.lines]
        ending = f"ID {self.facts.id}"

        def room() -> int:
            links = sum(len(line.link) + 1 for line in lines if line.link)
            return (
                most_bytes - len(ending) - len(lines) - links - sum(line.is_apart for line in lines)
            )

        while len(lines) > 1 and room() < min(_LEAST_PROSE_BYTES, most_bytes // 2):
            lines.pop()
        share = _fair_share([len(line.text.encode()) for line in lines], room())
        parts: list[str] = []
        for line in lines:
            parts += [""] * line.is_apart
            parts += filter(None, (_cut(line.text, share), line.link))
        return "\n".join([*parts, ending])


def defused(text: str) -> str:
    """`[words](address)` would be a link in disguise."""
    return " ".join(one_line(text).split()).translate(_DEFUSED).replace("](", "] (")


def safe_link(url: str) -> str:
    """In ASCII, with nothing that could end it or be read as a tag. Empty unless it is http(s)."""
    try:
        parts = urlsplit(url)
        rest = parts._replace(scheme="", netloc="").geturl()
        link = quote(origin(url), safe=":/[]") + quote(rest, safe=":/?#&=%+,;!$~")
    except ValueError:
        return ""
    return link if len(link) <= _LONGEST_LINK else ""


def _fair_share(sizes: list[int], room: int) -> int:
    """The most that any one may have, if those that need less keep what they have."""
    for served, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - served)):
            return share
        room -= size
    return max(sizes)


def _cut(text: str, most_bytes: int) -> str:
    if len(encoded := text.encode()) <= most_bytes:
        return text
    return encoded[: most_bytes - 3].decode(errors="ignore") + "…" if most_bytes > 3 else ""
