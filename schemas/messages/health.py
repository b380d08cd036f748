"""How the crawl is doing, as the scheduler publishes it for `status` and the dashboards."""

from typing import Literal

import msgspec

from schemas.messages.codec import Decoder, Message

PAUSED_BY_OPERATOR = "the source was paused"  # a gap's reason
PAUSED_ADVICE = "Its settings say `paused = true`."


class NodeHealth(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    weight: float  # tasks completed a minute of having work
    share: float  # of tasks and of `pages` partitions, from 0 to 1
    pending: int
    completed: int
    failed: int


class SourceHealth(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    state: Literal["crawling", "waiting", "paused"]
    advice: str  # why it is paused or missing pages, and what to do about it
    queued: int
    pages: int
    failed: int
    last_page_at: int | None


class Gap(msgspec.Struct, frozen=True, kw_only=True):
    """A period in which a source may have missed documents."""

    source: str
    starts_at: int
    ends_at: int | None  # None while it lasts
    reason: str


class CrawlHealth(Message, frozen=True, kw_only=True, tag="crawl-health/1"):
    """A whole snapshot of nodes and sources. A gap is known by its source, start and reason."""

    at: float
    nodes: list[NodeHealth]
    sources: list[SourceHealth]
    gaps: list[Gap]


decode_health = Decoder[CrawlHealth](CrawlHealth)
