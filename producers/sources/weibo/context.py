"""What a request tells its parser, and what a parser's link tells the scheduler."""

from enum import StrEnum

import msgspec

from producers.sources.weibo.endpoints import Address
from schemas.messages.crawl import Request
from schemas.messages.documents import Document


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


def read_context(encoded: str) -> Context:
    """A saved response comes with none."""
    try:
        return msgspec.json.decode(encoded, type=Context)
    except msgspec.DecodeError:
        return Context()
