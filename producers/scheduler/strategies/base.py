"""The interface between the scheduler and each kind of source."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from producers.scheduler.frontier import Entry, Lane
from producers.scheduler.progress import Poll
from schemas.messages.crawl import Finding, Request
from schemas.settings.sources.sites import SiteRule
from schemas.settings.watches import Watch


class Strategy(ABC):
    """Decides which requests a poll makes. Pace, retries and pauses are not its business."""

    starts: Sequence[Request]
    hosts: set[str]  # a request or a redirect to any other is dropped
    reach: object  # settings, as plain values. When they change, `forget` is called
    memory: object = None  # stored as JSON with each step, and handed to the next scheduler
    obstacle = ""  # why nothing may be fetched, and what to do about it
    obeys_robots = True
    sends_token = False  # its credential is an `access_token`, and not a cookie
    rule: SiteRule | None = None
    focus: tuple[Watch, ...] = ()  # the nodes say which documents match one of these

    def __init__(self, poll: Poll) -> None:
        self.poll = poll

    @abstractmethod
    def begin(self, now: float) -> None:
        """Queues a new poll's first requests."""

    @abstractmethod
    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        """Takes in a fetched or unchanged page, and adds to `progress.new_documents`."""

    @abstractmethod
    def finish(self, now: float) -> None:
        """Ends a poll, whole or not."""

    @abstractmethod
    def forget(self) -> None:
        """Drops what would keep the next poll from reading everything within its reach."""

    @abstractmethod
    def is_essential(self, entry: Entry) -> bool:
        """Whether other pages depend on this one, so that a dead link there is a gap."""

    def on_offsite_redirect(self, entry: Entry, location: str, now: float) -> None:  # noqa: B027
        """Is told of a redirect to another host, which is not followed."""

    def on_offsite_links(self, links: Sequence[Request]) -> None:  # noqa: B027
        """Is told of a page's links to other hosts, just before `follow` gets the rest."""

    def on_closed(self, entry: Entry, now: float) -> None:  # noqa: B027
        """Is told last that a request has ended, with its page or without."""

    def next(self, lane: Lane, now: float) -> Entry | None:
        return self.poll.frontier.next(lane, now)

    def has_work(self) -> bool:
        return self.poll.frontier.has_work(self.poll.source)
