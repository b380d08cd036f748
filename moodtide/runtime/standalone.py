"""Runs every role on one machine, each as a supervised process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from rich.progress import Progress

from moodtide.project import ProjectFolder
from moodtide.runtime.crews import crew_for_stream
from moodtide.runtime.local.supervisor import Child, Supervisor
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import role
from moodtide.runtime.waiting import Waiter, noting_backlog
from moodtide.terminal import say
from schemas.pulse import PULSE
from schemas.retry import StoppedError
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents
from streams.store.health import read_health

T = TypeVar("T")

POLL_SECONDS = 0.1  # for something that is waited for
IDLE_POLL_SECONDS = 1


@dataclass
class Roles:
    pipeline: Pipeline
    supervisor: Supervisor
    left_files_unread: bool = False  # in a folder, at the end of `catch_up`

    def __post_init__(self) -> None:
        self._waiter = Waiter(self.pipeline, self.supervisor, may_start=True)

    def start(self, concurrencies: Sequence[int]) -> None:
        """Starts the workers, and a crawler node for each concurrency."""
        self._waiter.start_workers(crew_for_stream())
        for number, concurrency in enumerate(concurrencies, 1):
            name = f"node-{number}"
            arguments = ["--name", name, "--concurrency", str(concurrency), "--quiet"]
            self.supervisor.start(name, ["crawler", *arguments])

    def start_scheduler(self, *, until_idle: bool = False, quiet: bool = False) -> Child:
        flags = ["--until-idle"] * until_idle + ["--quiet"] * quiet
        return self.supervisor.start("scheduler", ["scheduler", *flags], once=until_idle)

    def start_feeder(self, *, until_idle: bool = False) -> Child:
        flags = ["--until-idle"] * until_idle
        return self.supervisor.start("feeder", ["feeder", *flags], once=until_idle)

    def start_alerts(self) -> None:
        self.supervisor.start("alert", ["alert"])

    def supervise(self, until: Callable[[], bool] | None = None) -> None:
        """Raises `StoppedError` when told to stop, and `ServiceError` if a role keeps failing."""
        while not (until and until()):
            PULSE.beat()
            self.supervisor.check()
            if self.pipeline.stop.wait(POLL_SECONDS if until else IDLE_POLL_SECONDS):
                raise StoppedError

    def catch_up(self, progress: Progress, *, quiet: bool = False) -> list[str]:
        """Polls every source once, brings the results up to date, and names the paused sources."""
        scheduler = None
        if self.pipeline.settings.fed:
            feeder = self.start_feeder(until_idle=True)
            self.supervise(until=lambda: feeder.finished)
            self.left_files_unread = feeder.incomplete
        if self.pipeline.settings.crawled:
            scheduler = self.start_scheduler(until_idle=True, quiet=quiet)
            bar = progress.add_task("Crawling", total=None)
            self.supervise(until=lambda: scheduler.finished)
            progress.remove_task(bar)
        self._waiter.wait(progress)
        self._waiter.wait_for_health(progress)
        if not (scheduler and scheduler.incomplete):
            return []
        health = self.pipeline.retry(partial(read_health, self.pipeline.catalogue.database))
        return [one.name for one in (health.sources if health else ()) if one.state == "paused"]

    def count_documents(self) -> int:
        catalogue = self.pipeline.catalogue
        return self.pipeline.retry(lambda: count_documents(catalogue.live().database))[ALL]


def run_roles(project: ProjectFolder, then: Callable[[Roles], T], *, probes: bool) -> T | None:
    """Starts the services, the workers and the crawler nodes, and keeps them up while `then` runs.

    Returns None if a signal stopped it.
    """
    settings = project.settings
    with (
        alone(project, "run"),
        role("run", monitoring=settings.monitoring if probes else None) as stop,
        Pipeline.open(project, stop) as pipeline,
        noting_backlog(pipeline),
        Supervisor(project.folder) as supervisor,
    ):
        pipeline.warn_of_drift(pipeline.retry(pipeline.prepare_for_pages))
        if not settings.sources:
            say("No source is set, so nothing is crawled. `moodtide init` shows how to add one.")
        roles = Roles(pipeline, supervisor)
        roles.start([settings.crawl.concurrency] * settings.crawl.nodes if settings.crawled else [])
        return then(roles)
    return None
