"""What a request tells its parser, and what a parser's link tells the scheduler."""

from dataclasses import dataclass
from enum import StrEnum

import msgspec

from producers.sources.values import read_text
from producers.sources.weibo.endpoints import Address, Routes
from schemas.messages.crawl import Request
from schemas.messages.documents import Document

CONTROL_WORD = "微博"
_LONGEST_CURSOR = 100


class Branch(StrEnum):
    """Where a link leads, if not to the next page. Its label is this and an id or a topic."""

    LONG_TEXT = "text"
    COMMENTS = "comments"
    REPLIES = "replies"
    REPOSTS = "reposts"
    TOPIC = "topic"

    def of(self, subject: str) -> str:
        return f"{self} {subject}"


class Context(msgspec.Struct, frozen=True, omit_defaults=True):
    wanted: tuple[Branch, ...] = ()  # the responses to link to, for each post that has some
    post: Document | None = None  # the one whose long text or responses are asked for
    control: bool = False  # a search that always has results, asked only to see that it does

    @property
    def encoded(self) -> str:
        return "" if self == Context() else msgspec.json.encode(self).decode()

    def request(self, address: Address, label: str = "") -> Request:
        return Request(address.url, "weibo", label=label, context=self.encoded)


def control_search(routes: Routes) -> Request:
    return Context(control=True).request(routes.mixed_search(CONTROL_WORD))


def read_context(encoded: str) -> Context:
    """Decodes a request's context. A saved response has none, and gets an empty one."""
    try:
        return msgspec.json.decode(encoded, type=Context)
    except msgspec.DecodeError:
        return Context()


@dataclass(frozen=True)
class WeiboRequest:
    """The request that a page answers."""

    address: Address
    context: Context
    fetched_at: int

    @property
    def routes(self) -> Routes:
        return Routes(self.address.base, self.address.endpoint.via)

    def link(self, address: Address, label: str = "") -> Request:
        """Makes a further request, which inherits this one's context."""
        return self.context.request(address, label)

    def after(self, key: str, stated: object) -> Address | None:
        """Returns the page that a cursor names, or None if the cursor is empty or repeats."""
        cursor = read_text(stated)
        if cursor in ("", "0", self.address.query.get(key)) or len(cursor) > _LONGEST_CURSOR:
            return None
        return self.address.changed(**{key: cursor})
