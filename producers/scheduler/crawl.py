"""The scheduler's decisions: what nodes say goes in, tasks come out. Time is an argument."""

import logging
import math
import sqlite3
from collections import deque
from collections.abc import Sequence

import msgspec

from producers.scheduler.frontier import Entry, Frontier, Lane
from producers.scheduler.pace import Pace
from producers.scheduler.polls import Poller
from producers.scheduler.progress import Gaps, Poll, Progress
from producers.scheduler.retry_policy import RetryPolicy
from producers.scheduler.roster import SILENCE_SECONDS, Node, Roster
from producers.sources.robots import Robots
from schemas.formats.addresses import host
from schemas.messages.crawl import (
    HEARTBEAT_SECONDS,
    Farewell,
    Heartbeat,
    NodeMessage,
    Outcome,
    Report,
    Request,
    Task,
    Validators,
)
from schemas.messages.health import CrawlHealth
from schemas.settings.sources import Source
from schemas.settings.watches import Watch

LONG_WAIT_SECONDS = 60  # a host that asks for more pauses its sources

log = logging.getLogger(__name__)


class Crawl:
    """The state of the whole crawl. The caller commits the database before it sends any task."""

    def __init__(
        self,
        database: sqlite3.Connection,
        sources: Sequence[Source],
        partitions: int,
        now: float,
        once: bool = False,
        watches: Sequence[Watch] = (),
        robots: Robots | None = None,
    ) -> None:
        self.roster = Roster(partitions)
        self._db = database
        self._once = once
        self._frontier = Frontier(database)
        self._gaps = Gaps(database)
        self._pace = Pace(database)
        self._robots = robots or Robots()
        self._retry_policy = RetryPolicy(self._frontier, self._pace, self._robots)
        self._outdated: set[int] = set()  # leases that were out when their credential was renewed
        self._openings: list[float] = []  # of the hosts that held a lane back in the last step
        self._listening_since = self._stepped_at = self._swept_at = now
        rows = database.execute("SELECT name, progress, memory FROM sources")
        self._stored: dict[str, tuple[str, str]] = {row[0]: row[1:] for row in rows}
        for entry in self._frontier.leases():  # in flight, perhaps for a source that is now gone
            self._pace.use(host(entry.origin), now)
        self._pollers = {source.name: self._resume(source, watches) for source in sources}
        for name in self._stored.keys() - self._pollers.keys():
            self._frontier.forget_lists(name)
            self._frontier.forget_unfinished(name)
            self._gaps.close(name, now)
            database.execute("DELETE FROM sources WHERE name = ?", [name])

    @property
    def is_idle(self) -> bool:
        settled = all(poller.is_settled for poller in self._pollers.values())
        return settled and not self._frontier.leased_origins()

    @property
    def due_at(self) -> float:
        """The next time at which a host's pause ends or a poll is due."""
        polls = (poller.due_at for poller in self._pollers.values())
        return min([*self._openings, *polls], default=math.inf)

    def hear(self, message: NodeMessage, now: float) -> None:
        match message:
            case Heartbeat():
                self._on_heartbeat(message, now)
            case Report():
                self._on_report(message, now)
            case Farewell():
                if node := self.roster.nodes.get(message.node):
                    log.info("Node %s has left.", node.heartbeat.name)
                self._dismiss(message.node, now)

    def step(self, now: float) -> list[tuple[Node, Task]]:
        if now - self._stepped_at > 2 * HEARTBEAT_SECONDS:  # we were frozen: the silence was ours
            self._listening_since = now
        self._stepped_at = now
        if abs(now - self._swept_at) >= HEARTBEAT_SECONDS:
            self._sweep(now)
        for poller in self._pollers.values():
            poller.advance(now, self._once)
        assigned, self._openings = [], []
        lanes = deque(self._frontier.lanes())
        while lanes:
            lane = lanes.popleft()
            if assignment := self._assign(lane, now):
                assigned.append(assignment)
                lanes.append(lane)
        self._store_progress()
        return assigned

    def starts(self, source: str) -> Sequence[Request]:
        return self._pollers[source].strategy.starts

    def health(self, now: float) -> CrawlHealth:
        return CrawlHealth(
            at=now,
            nodes=self.roster.health(now),
            sources=[poller.health() for poller in self._pollers.values()],
            gaps=self._gaps.recent(now),
        )

    def _resume(self, source: Source, watches: Sequence[Watch]) -> Poller:
        stored, memory = self._stored.get(source.name, ("{}", "null"))
        progress = msgspec.json.decode(stored, type=Progress)
        poll = Poll(source.name, progress, self._frontier, self._gaps)
        poller = Poller(source, poll, memory, watches)
        for name in poller.strategy.hosts:
            self._pace.ask_for(name, source.pause_seconds)
        return poller

    def _on_heartbeat(self, heartbeat: Heartbeat, now: float) -> None:
        known = self.roster.nodes.get(heartbeat.node)
        before = known.heartbeat.renewals if known else {}
        for credential, _ in heartbeat.renewals.items() - before.items():
            self._renew(credential)
        node = self.roster.hear(heartbeat, now)
        if not known:
            log.info("Node %s has joined.", heartbeat.name)
            for entry in self._frontier.leases():
                if entry.node == node.id:  # from the scheduler before us
                    node.meter.give(now)

    def _renew(self, credential: str) -> None:
        for poller in self._pollers.values():
            poller.try_renewed(credential)
        self._outdated = {
            entry.lease
            for entry in self._frontier.leases()
            if entry.lease in self._outdated
            or self._pollers[entry.source].source.credential == credential
        }

    def _on_report(self, report: Report, now: float) -> None:
        entry = self._frontier.leased(report.lease)
        if entry is None:  # it has expired, and the request is someone else's by now
            return
        outcome = report.finding.outcome
        if outcome != Outcome.RETURNED:
            self._pace.use(host(entry.origin), now)
        if node := self.roster.nodes.get(entry.node):
            node.count(outcome, now)
        if outcome == Outcome.LOGIN_EXPIRED and entry.lease in self._outdated:
            self._frontier.requeue(entry)
        else:
            self._retry_policy.apply(self._pollers[entry.source], entry, report.finding, now)

    def _sweep(self, now: float) -> None:
        """Ends the leases that will never be reported."""
        self._swept_at = now
        heard_enough = now - self._listening_since > SILENCE_SECONDS
        for silent in self.roster.silent(now) if heard_enough else ():
            log.warning("Node %s is silent. Its tasks go to others.", silent.heartbeat.name)
            self._dismiss(silent.id, now)
        for entry in self._frontier.leases():
            node = self.roster.nodes.get(entry.node)
            if node and node.has_missed(entry.lease, entry.due_at):
                node.meter.take_back(now)
                self._release(entry, now)
            elif not node and heard_enough:
                self._release(entry, now)

    def _dismiss(self, node_id: str, now: float) -> None:
        self.roster.remove(node_id)
        for entry in self._frontier.leases():
            if entry.node == node_id:
                self._release(entry, now)

    def _release(self, entry: Entry, now: float) -> None:
        self._pace.use(host(entry.origin), now)  # the request may have gone out
        self._frontier.requeue(entry)

    def _assign(self, lane: Lane, now: float) -> tuple[Node, Task] | None:
        poller, name = self._pollers[lane[0]], host(lane[1])
        if poller.pause:
            return None
        if (until := self._pace.closed_until(name)) > now + LONG_WAIT_SECONDS:
            advice = f"{name} has asked for a wait of {(until - now) / 60:.0f} minutes."
            poller.suspend("throttled", advice, until, now)
        pause = max(self._pace.pause(name), self._robots.delay(lane[1]))
        if now < (opens_at := self._pace.opens_at(name, pause)):
            self._openings.append(opens_at)
            return None
        if pause and name in map(host, self._frontier.leased_origins()):
            return None
        entry = self._next_allowed(poller, lane, now)
        if not entry or not (node := self.roster.choose(now, paced=bool(pause))):
            return None
        self._frontier.lease(entry, node.id, node.start_by(now))
        node.meter.give(now)
        has_page = entry.layout in ("weibo", "site_article")
        return node, Task(
            lease=entry.lease,
            node=node.id,
            start_by=entry.due_at,
            paced=bool(pause),
            source=entry.source,
            url=entry.target,
            layout=entry.layout,
            form=entry.form if entry.sends_form else "",
            context=entry.context,
            validators=Validators(entry.etag, entry.last_modified),
            rule=poller.strategy.rule,
            focus=poller.strategy.focus,
            private=poller.source.private,
            public_only=poller.source.public_only,
            sends_token=poller.strategy.sends_token,
            credential=_credential(poller, entry),
            partition=self.roster.next_partition(node, now) if has_page else 0,
        )

    def _next_allowed(self, poller: Poller, lane: Lane, now: float) -> Entry | None:
        while not poller.pause and (entry := poller.strategy.next(lane, now)):
            if entry.layout == "robots" or not poller.strategy.obeys_robots:
                return entry
            if not self._robots.knows(entry.origin, now):
                url = f"{entry.origin}/robots.txt"
                asked = self._frontier.find(entry.source, url)
                if asked and asked.layout == "robots" and asked.is_open:
                    return None
                self._frontier.queue_robots(entry.source, url, entry.poll)
            elif self._robots.forbids(entry.origin, entry.target):
                self._retry_policy.forbid(poller, entry, now)
            else:
                return entry
        return None

    def _store_progress(self) -> None:
        for name, poller in self._pollers.items():
            state = _json(poller.progress), _json(poller.strategy.memory)
            if state != self._stored.get(name):
                self._db.execute("REPLACE INTO sources VALUES (?, ?, ?)", [name, *state])
                self._stored[name] = state


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _credential(poller: Poller, entry: Entry) -> str:
    """A secret travels unencrypted only where the settings themselves say http://."""
    chosen = entry.origin in poller.start_origins
    safe = entry.layout != "robots" and (chosen or entry.origin.startswith("https:"))
    return poller.source.credential if safe else ""
