"""Waits until the results are up to date with the log, starting workers if there are none."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import compress

from rich.progress import Progress

from moodtide.runtime.crews import Crew, crew_for_backlog
from moodtide.runtime.local.supervisor import Child, Supervisor
from moodtide.runtime.local.tether import describe_exit
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.retention import note_lost_pages
from producers.kafka.admin import Offsets
from schemas.errors import ServiceError
from schemas.messages.lag import Lag
from schemas.messages.topics import ROLES, Subscription
from schemas.retry import StoppedError
from streams.store.generations import Generation
from streams.watches.filling import dated_span, unfilled

POLL_SECONDS = 0.1
LONGEST_POLL_SECONDS = 0.3  # each poll takes some of the work's own CPU
CHECK_SECONDS = 1
# Long enough for a worker that is restarting to join its group again.
NO_WORKER_SECONDS = 15
# Of one worker, while nothing gets done. Finding a page that kills workers takes fewer.
MAX_FRUITLESS_DEATHS = 10


def worker_command(roles: Collection[str]) -> list[str]:
    some = () if len(roles) == len(ROLES) else roles
    return ["worker", *(word for role in some for word in ("--role", role))]


class NoWorkerError(ServiceError):
    pass


class _MovedError(Exception):
    """A replay has switched, so the groups that were waited for will never move again."""


@dataclass
class Waiter:
    """Waits for the live generation, or for `generation` if given.

    If a role has no worker, it starts one if it `may_start`, and otherwise gives up. Where no role
    has any, it starts as many as `workers`.
    """

    pipeline: Pipeline
    supervisor: Supervisor
    may_start: bool
    generation: Generation | None = None
    workers: int = 1

    def __post_init__(self) -> None:
        self._children: dict[Child, int] = {}  # each with its deaths up to the latest progress
        self._own_roles: set[str] = set()
        self._checked_at = 0.0
        self._worker_seen_at = time.monotonic()

    def ensure_worker(self, generation: Generation, roles: Collection[str] = ROLES) -> None:
        """Sees to it that each of these roles has one."""
        self.supervisor.check()
        if self._own_roles.issuperset(roles):
            return
        agents = generation.subscriptions(self.pipeline.settings.kafka)
        groups = self.pipeline.retry(self.pipeline.admin.groups_with_members)
        absent = tuple(role for role in agents.unstaffed(groups) if role not in self._own_roles)
        nobody = len(absent) == len(ROLES)
        if set(absent).isdisjoint(roles):
            self._worker_seen_at = time.monotonic()
        elif self.may_start:
            self.start_workers(None if nobody else [absent])
        elif time.monotonic() - self._worker_seen_at > NO_WORKER_SECONDS:
            problem = "is running" if nobody else f"has the role {' or '.join(absent)}"
            raise NoWorkerError(
                f"No worker {problem}, so the results are not up to date. The pages are safe in "
                f"Kafka, and `moodtide {' '.join(worker_command(absent))}` will take them up."
            )

    def start_workers(self, crew: Crew | None = None) -> None:
        pinned = ["--generation", str(self.generation.number)] if self.generation else []
        for roles in crew or crew_for_backlog(self.workers):
            arguments = [*worker_command(roles), "--quiet", *pinned]
            self._children[self.supervisor.start("worker", arguments)] = 0
            self._own_roles.update(roles)

    def wait(self, progress: Progress, *, words: bool = True) -> Generation:
        """Returns when the results reflect every page that is in the log now.

        While pages keep coming, waiting for the hot `words` too can take minutes.
        """
        ends = self.pipeline.retry(self.pipeline.log_ends)
        self._worker_seen_at = time.monotonic()
        while True:
            generation = self._target()
            agents = generation.subscriptions(self.pipeline.settings.kafka)
            slow = {"Counting words": agents.counting, "Events": agents.events}
            stages = [{"Series": agents.emotion} | (slow if words else {})]
            stages += [{"Hot words": agents.hotwords}] if words else []
            with suppress(_MovedError):
                self._follow(generation, {"Scoring pages": (agents.enrich, ends)}, progress)
                for windows in stages:
                    # Only now are all the notices of those pages in these topics.
                    goals = {
                        label: (agent, self._ask(self.pipeline.admin.ends, agent.topic))
                        for label, agent in windows.items()
                    }
                    self._follow(generation, goals, progress)
                self._note_lost_pages()  # a log that has expired whole needs no worker
                if words and not self.generation:
                    self.wait_for_watches(progress)
                return generation

    def wait_for_watches(self, progress: Progress) -> None:
        """Returns when every watch has all of its history."""
        generation, checked_at = self._target(), 0.0
        bar = progress.add_task("Filling in history", total=None, visible=False)
        while waiting := self.pipeline.retry(partial(unfilled, generation)):
            if time.monotonic() - checked_at > CHECK_SECONDS:
                generation, checked_at = self._target(), time.monotonic()
                self.ensure_worker(generation)
                self._check_deaths()
                oldest, newest = self.pipeline.retry(partial(dated_span, generation))
                done = max(0, newest - max(waiting.values()))
                progress.update(bar, total=newest - oldest or 1, completed=done, visible=True)
            if self.pipeline.stop.wait(2 * POLL_SECONDS):
                raise StoppedError
        progress.remove_task(bar)

    def wait_for_health(self, progress: Progress) -> None:
        """Returns when the scheduler's last report on sources and gaps is stored."""
        generation = self._target()
        health = generation.subscriptions(self.pipeline.settings.kafka).health
        goal = health, self._ask(self.pipeline.admin.ends, health.topic)
        with suppress(_MovedError):
            self._follow(generation, {"Sources and gaps": goal}, progress)

    def _follow(
        self,
        generation: Generation,
        goals: dict[str, tuple[Subscription, Offsets]],
        progress: Progress,
    ) -> None:
        def left(before: Iterable[int]) -> list[int]:
            """A goal that has been reached is not asked about again."""
            return [
                some and Lag(self._ask(self.pipeline.admin.committed, agent), ends).messages
                for some, (agent, ends) in zip(before, goals.values(), strict=True)
            ]

        agents = generation.subscriptions(self.pipeline.settings.kafka)
        roles = [agents.role_of(agent) for agent, _ in goals.values()]
        totals = remaining = left([1] * len(goals))
        bars = [progress.add_task(label, total=n) for label, n in zip(goals, totals, strict=True)]
        pause = POLL_SECONDS
        self._note_progress()
        while any(remaining):
            if self.pipeline.stop.wait(pause):
                raise StoppedError
            pause = min(pause * 1.02, LONGEST_POLL_SECONDS)
            if time.monotonic() - self._checked_at > CHECK_SECONDS:
                self._checked_at = time.monotonic()
                if self._target().number != generation.number:
                    raise _MovedError
                self.ensure_worker(generation, list(compress(roles, remaining)))
            before, remaining = remaining, left(remaining)
            if remaining != before:
                self._note_progress()
            self._check_deaths()
            for bar, total, now in zip(bars, totals, remaining, strict=True):
                progress.update(bar, completed=total - now)
        for bar in bars:
            progress.remove_task(bar)

    def _note_progress(self) -> None:
        self._children = {child: child.deaths for child in self._children}

    def _check_deaths(self) -> None:
        """The supervisor gives up only on quick crashes, and a command must not wait for ever."""
        for child, earlier in self._children.items():
            if child.deaths - earlier >= MAX_FRUITLESS_DEATHS:
                raise ServiceError(
                    f"A worker died {MAX_FRUITLESS_DEATHS} times without getting any further. The "
                    f"last time it {describe_exit(child.last_status)}. Check that it has enough "
                    "memory. The pages are safe in Kafka, so you can run the command again."
                )

    def _note_lost_pages(self) -> None:
        line = self.pipeline
        line.retry(partial(note_lost_pages, line.settings, line.admin, line.catalogue))

    def _target(self) -> Generation:
        return self.generation or self.pipeline.retry(self.pipeline.catalogue.live)

    def _ask(self, question: Callable[..., Offsets], about: object) -> Offsets:
        return self.pipeline.retry(partial(question, about))


@contextmanager
def noting_backlog(pipeline: Pipeline) -> Iterator[None]:
    """Leaves a mark if pages still wait, since a query does not start the local Kafka to ask.

    The mark is set first, so that it is there after `kill -9` too.
    """
    if pipeline.project.settings.kafka.servers:
        yield
        return
    pipeline.project.backlog_mark.touch()
    try:
        yield
    finally:
        pipeline.project.backlog_mark.touch()  # another command may have cleared it meanwhile
        with suppress(ServiceError):
            if _is_caught_up(pipeline):
                pipeline.project.backlog_mark.unlink(missing_ok=True)


def _is_caught_up(pipeline: Pipeline) -> bool:
    admin, catalogue = pipeline.admin, pipeline.catalogue
    if not (catalogue.exists() and catalogue.pointer()):
        return True
    agents = catalogue.live().subscriptions(pipeline.settings.kafka)
    return not any(admin.lag(agent).messages for agent in agents.agents.values())
