"""Runs the agents of some roles, for one generation, in one process."""

import asyncio
import gc
import logging
import sys
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Event, Thread

from schemas.messages.topics import ROLES
from schemas.retry import StoppedError
from schemas.settings.project import KafkaSettings
from streams.agents.base import Agent, Committed, Lagging, SkippedError
from streams.agents.counting import CountingAgent
from streams.agents.faust_adapter import catch_thread_errors, check_not_refused, is_kafka_trouble
from streams.agents.health import HealthAgent
from streams.agents.library_logs import limit_library_logs
from streams.agents.upstream import Upstream
from streams.agents.watchdog import StalledError, watch_for_stalls
from streams.agents.windows import WindowAgent, refresher_of
from streams.emotion.scoring.scorer import Scorer
from streams.store.dead_letters import count_streak
from streams.store.generations import Catalogue, Generation

POLL_SECONDS = 1  # for a failure
DRAIN_SECONDS = 4
LEAVE_SECONDS = 2
COLLECT_SECONDS = 30

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Worker:
    roles: Collection[str]
    kafka: KafkaSettings
    catalogue: Catalogue
    generation: Generation
    scorer: Callable[[], Scorer]  # loads it
    salt: bytes
    folder: Path  # the project's
    keeps_health: bool
    keeps_going: bool  # however many pages in a row fail
    lagging: Lagging
    committed: Committed
    _agents: dict[str, Agent] = field(default_factory=dict)  # by name, once it runs

    def leads(self) -> bool:
        """Whether it owns the first partition of the pages now, as one worker at a time does.

        Safe in any thread. A worker that was frozen may think so for a moment too long.
        """
        enrich = self._agents.get("enrich")
        return bool(enrich and 0 in (enrich.app.partitions or ()))

    async def run(self, stop: Event) -> None:
        """Runs until `stop` is set, or Faust gives up or stalls. Raises what an agent raised."""
        limit_library_logs(self.kafka, self.catalogue.database.server.settings)
        self._agents.update(self._make_agents(stop))
        agents = list(self._agents.values())
        # A batch is many small objects with no cycles, which the collector would keep scanning.
        gc.freeze()
        gc.set_threshold(100_000)
        # A thread that wakes waits this long for the interpreter, and a page takes many wakings.
        sys.setswitchinterval(0.001)
        catch_thread_errors(agents[0].fail)
        stopped = asyncio.Event()
        tasks = [asyncio.create_task(_run(agent, stopped)) for agent in agents]
        Thread(target=self._watch_for_stalls, args=(agents, stop), daemon=True).start()
        Thread(target=_collect_cycles, args=(stop,), daemon=True).start()
        told = _in_this_loop(stop)
        while not (told.done() or _failures(agents)):
            await asyncio.wait([told], timeout=POLL_SECONDS)
        failures = _failures(agents)
        stop.set()
        stopped.set()
        await asyncio.wait(tasks, timeout=DRAIN_SECONDS)
        # Leaving the group spares the other workers a session's timeout.
        leaving = [asyncio.create_task(agent.app.stop()) for agent in agents]
        await asyncio.wait(leaving, timeout=LEAVE_SECONDS)
        for failure in failures:
            check_not_refused(failure)
            if not (is_kafka_trouble(failure) or isinstance(failure, StalledError | SkippedError)):
                raise failure
        if failures:
            log.warning("Starting afresh after trouble with Kafka: %r", failures[0])

    def _watch_for_stalls(self, agents: Sequence[Agent], stop: Event) -> None:
        try:
            watch_for_stalls(agents, self.lagging, stop)
        except Exception as error:
            agents[0].fail(error)

    def _make_agents(self, stop: Event) -> dict[str, Agent]:
        kafka, generation, committed = self.kafka, self.generation, self.committed
        subscriptions = generation.subscriptions(kafka)
        upstream = Upstream(subscriptions.enrich)
        agents: dict[str, Agent] = {}
        for name in (name for role in self.roles for name in ROLES[role]):
            if name == "enrich":
                agents[name] = self._enrich_agent(stop)
                continue
            notices, refresher = subscriptions.windows[name], refresher_of(name)
            agents[name] = (CountingAgent if name == "counting" else WindowAgent)(
                kafka, notices, generation, refresher, upstream, self.lagging, committed, stop
            )
        if self.keeps_health and "enrich" in self.roles:
            project = self.catalogue.database
            agents["health"] = HealthAgent(kafka, subscriptions.health, project, committed, stop)
        return agents

    def _enrich_agent(self, stop: Event) -> Agent:
        from streams.agents.enrich import EnrichAgent
        from streams.enrich.triage import EnricherSpec, Triage

        generation, project = self.generation, self.catalogue.database
        spec = EnricherSpec(
            generation.number, generation.analysis, self.salt, generation.withdrawn, self.folder
        )
        streak = (lambda _: 0) if self.keeps_going else partial(count_streak, generation.database)
        triage = Triage(spec, self.scorer(), streak, stop)
        return EnrichAgent(self.kafka, generation, triage, project, self.committed, stop)


async def _run(agent: Agent, stopped: asyncio.Event) -> None:
    try:
        await agent.app.start()
    except Exception as error:
        agent.failure = error
    await stopped.wait()
    await agent.guarded(agent.finish)


def _in_this_loop(event: Event) -> asyncio.Future[None]:
    """It is done once the event is set. The loop's own few threads are for the agents."""
    happened: Future[None] = Future()

    def wait() -> None:
        event.wait()
        happened.set_result(None)

    Thread(target=wait, daemon=True).start()
    return asyncio.wrap_future(happened)


def _collect_cycles(stop: Event) -> None:
    """Collects the cycles that failed tries leave, too slowly to set off the collector."""
    while not stop.wait(COLLECT_SECONDS):
        gc.collect()


def _failures(agents: Sequence[Agent]) -> list[BaseException]:
    found = (agent.failure or agent.app.crash_reason for agent in agents)
    return [error for error in found if error and not isinstance(error, StoppedError)]
