"""Runs the agents of one generation in one process."""

import asyncio
import gc
import logging
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event, Thread

from schemas.retry import StoppedError
from schemas.settings.project import KafkaSettings
from streams.agents.base import Agent, Committed, SkippedError
from streams.agents.enrich import EnrichAgent
from streams.agents.faust_adapter import catch_thread_errors, check_not_refused, is_kafka_trouble
from streams.agents.health import HealthAgent
from streams.agents.library_logs import limit_library_logs
from streams.agents.watchdog import Lagging, StalledError, watch_for_stalls
from streams.agents.windows import WindowAgent, refreshers
from streams.emotion.scoring.scorer import Scorer
from streams.enrich.triage import EnricherSpec, Triage
from streams.store.dead_letters import count_streak
from streams.store.generations import Catalogue, Generation

POLL_SECONDS = 0.2
DRAIN_SECONDS = 4
LEAVE_SECONDS = 2
COLLECT_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Worker:
    kafka: KafkaSettings
    catalogue: Catalogue
    generation: Generation
    scorer: Scorer
    salt: bytes
    folder: Path  # the project's
    keeps_health: bool
    keeps_going: bool  # however many pages in a row fail
    lagging: Lagging
    committed: Committed

    async def run(self, stop: Event) -> None:
        """Runs until `stop` is set, or Faust gives up or stalls. Raises what an agent raised."""
        limit_library_logs(self.kafka, self.catalogue.database.server.settings)
        agents = self._agents(stop)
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
        while not (stop.is_set() or _failures(agents)):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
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

    def _agents(self, stop: Event) -> list[Agent]:
        kafka, generation, project = self.kafka, self.generation, self.catalogue.database
        spec = EnricherSpec(
            generation.number, generation.analysis, self.salt, generation.withdrawn, self.folder
        )
        streak = (lambda _: 0) if self.keeps_going else partial(count_streak, generation.database)
        triage = Triage(spec, self.scorer, streak, stop)
        subscriptions, committed = generation.subscriptions(kafka), self.committed
        enrich = EnrichAgent(kafka, generation, triage, project, committed, stop)
        agents: list[Agent] = [enrich]
        for name, refresher in refreshers(enrich).items():
            windows = subscriptions.windows[name]
            agents.append(
                WindowAgent(kafka, windows, generation, refresher, enrich, committed, stop)
            )
        if self.keeps_health:
            agents.append(HealthAgent(kafka, subscriptions.health, project, committed, stop))
        return agents


async def _run(agent: Agent, stopped: asyncio.Event) -> None:
    try:
        await agent.app.start()
    except Exception as error:
        agent.failure = error
    await stopped.wait()
    await agent.guarded(agent.finish)


def _collect_cycles(stop: Event) -> None:
    """Collects the cycles that failed tries leave, too slowly to set off the collector."""
    while not stop.wait(COLLECT_SECONDS):
        gc.collect()


def _failures(agents: Sequence[Agent]) -> list[BaseException]:
    found = (agent.failure or agent.app.crash_reason for agent in agents)
    return [error for error in found if error and not isinstance(error, StoppedError)]
