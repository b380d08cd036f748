"""What the scheduler and the crawler nodes tell each other."""

from enum import StrEnum
from typing import Literal

import msgspec

from schemas.messages.codec import Decoder, Message
from schemas.messages.pages import Layout
from schemas.settings.sources.sites import SiteRule
from schemas.settings.watches import Watch

HEARTBEAT_SECONDS = 1

Expected = Layout | Literal["robots"]


class Validators(msgspec.Struct, frozen=True):
    """What lets a server answer that a page has not changed."""

    etag: str = ""
    last_modified: str = ""


class Task(Message, frozen=True, kw_only=True, tag="task/1"):
    """One request, leased to one node."""

    lease: int
    node: str  # an incarnation: a restarted node is another node
    start_by: float  # on the node's own clock; after this it hands the task back
    paced: bool  # goes ahead of whatever is queued at the node
    source: str
    url: str
    layout: Expected
    form: str = ""
    context: str = ""
    validators: Validators = Validators()
    rule: SiteRule | None = None
    focus: tuple[Watch, ...] = ()
    credential: str = ""  # its name, never its value
    sends_token: bool = False  # the credential is an `access_token`, and not a cookie
    private: bool = False  # whether the host may have a private address
    public_only: bool = False  # it may not, even if it is numeric or `localhost`
    partition: int = 0  # of `pages`


class Heartbeat(Message, frozen=True, kw_only=True, tag="heartbeat/1"):
    node: str
    name: str
    concurrency: int
    partition: int  # of `tasks`, where the node listens
    clock: float  # so that leases need no agreement between clocks
    holding: frozenset[int] = frozenset()  # the leases that it has received and not yet reported
    renewals: dict[str, int] = msgspec.field(default_factory=dict)  # values that a credential had


class Farewell(Message, frozen=True, kw_only=True, tag="farewell/1"):
    """The node has stopped, and will not do the tasks that it has not reported."""

    node: str


class Outcome(StrEnum):
    FETCHED = "fetched"  # and Kafka has the page, if it may hold documents
    UNCHANGED = "unchanged"
    MOVED = "moved"
    MISSING = "missing"
    FAILED = "failed"  # worth another try
    REJECTED = "rejected"  # another try would end the same way
    THROTTLED = "throttled"  # the host asks for a wait
    BLOCKED = "blocked"
    CAPTCHA = "captcha"
    LOGIN_EXPIRED = "login expired"
    UNRECOGNISED = "layout not recognised"  # Kafka has the page, for a mended parser
    RETURNED = "returned"  # not started in time


class Request(msgspec.Struct, frozen=True, omit_defaults=True):
    """A page to fetch. Its `url` and `form` identify it."""

    url: str  # canonical
    layout: Layout
    form: str = ""  # URL-encoded; a request that has one is a POST
    label: str = ""  # the words of the link
    changed_at: int | None = None  # as a feed or a sitemap states it
    # What the linking page knows and the linked one will not repeat. It is stored with that page,
    # and only parsers read it.
    context: str = ""
    part: Literal["", "first", "next"] = ""  # which page it is of the article that links to it


class Sighting(msgspec.Struct, frozen=True):
    """As much of a document as the scheduler needs to decide what to fetch next."""

    id: str
    posted_at: int | None = None  # a site's article may leave it out
    whole: bool = True
    comments: int = 0
    reposts: int = 0
    relevant: bool = False  # it matches one of the task's `focus`


class Finding(msgspec.Struct, frozen=True):
    """What came of a task."""

    outcome: Outcome
    reason: str = ""  # a short phrase for the operator
    links: tuple[Request, ...] = ()
    sightings: tuple[Sighting, ...] = ()  # in the page's order
    listed_pages: int = 0  # how many pages the list says that it has
    validators: Validators = Validators()
    location: str = ""  # where the page has moved
    keeps_form: bool = False  # whether a POST stays one there
    retry_after: float = 0
    robots: str = ""


class Report(Message, frozen=True, kw_only=True, tag="report/1"):
    node: str
    lease: int
    finding: Finding


NodeMessage = Heartbeat | Farewell | Report
decode_task = Decoder[Task](Task)
decode_node_message = Decoder[NodeMessage](NodeMessage)
