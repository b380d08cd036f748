"""Runs every role on one machine, each as a supervised process."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NoReturn, TypeVar

from rich.progress import Progress

from moodtide.project import ProjectFolder
from moodtide.runtime.crews import crew_for_stream
from moodtide.runtime.following import Follower, duties
from moodtide.runtime.local.supervisor import Child, Supervisor
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import role
from moodtide.runtime.waiting import Waiter, noting_backlog
from schemas.pulse import PULSE
from schemas.retry import StoppedError
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents
from streams.store.health import open_gaps, read_health

T = TypeVar("T")

POLL_SECONDS = 0.1  # for something that is waited for
FOLLOW_SECONDS = 0.5


@dataclass
class Roles:
    pipeline: Pipeline
    supervisor: Supervisor
    left_files_unread: bool = False  # in a folder, at the end of `catch_up`

    def __post_init__(self) -> None:
        self._waiter = Waiter(self.pipeline, self.supervisor, may_start=True)
        self._follower = Follower(self.pipeline.project, self.supervisor)

    def start(self, concurrencies: Sequence[int] = ()) -> None:
        """Starts the workers and the nodes: those of the settings, or one for each given."""
        self._waiter.start_workers(crew_for_stream())
        self._follower.concurrencies = concurrencies
        wanted = duties(self.pipeline.settings, concurrencies).items()
        self._follower.start({name: one for name, one in wanted if "crawler" in one.arguments})

    @contextmanager
    def following(self, *, quiet: bool = False) -> Iterator[None]:
        """Starts the other roles that the settings call for. `follow` then keeps them in step."""
        gaps = self.pipeline.retry(partial(open_gaps, self.pipeline.catalogue.database))
        self._follower.is_quiet = quiet
        with self._follower.following(has_open_gaps=bool(gaps)):
            yield

    def follow(self) -> NoReturn:
        """Raises `StoppedError` when told to stop, and `ServiceError` if a role keeps failing."""
        while True:
            self._follower.look()
            self._rest(FOLLOW_SECONDS)

    def _run_once(self, *arguments: str) -> Child:
        child = self.supervisor.start(arguments[0], [*arguments, "--until-idle"], once=True)
        while not child.finished:
            self.supervisor.check()
            self._rest(POLL_SECONDS)
        return child

    def _rest(self, seconds: float) -> None:
        PULSE.beat()
        if self.pipeline.stop.wait(seconds):
            raise StoppedError

    def catch_up(self, progress: Progress, *, quiet: bool = False) -> list[str]:
        """Polls every source once, brings the results up to date, and names the paused sources."""
        scheduler = None
        if self.pipeline.settings.fed:
            self.left_files_unread = self._run_once("feeder").incomplete
        if self.pipeline.settings.crawled:
            bar = progress.add_task("Crawling", total=None)
            scheduler = self._run_once("scheduler", *["--quiet"] * quiet)
            progress.remove_task(bar)
        self._waiter.wait(progress)
        self._waiter.wait_for_health(progress)
        if not (scheduler and scheduler.incomplete):
            return []
        health = self.pipeline.retry(partial(read_health, self.pipeline.catalogue.database))
        paused = (one.name for one in (health.sources if health else ()) if one.state == "paused")
        return [name for name in paused if name not in self.pipeline.settings.paused]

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
        roles = Roles(pipeline, supervisor)
        roles.start()
        return then(roles)
    return None
