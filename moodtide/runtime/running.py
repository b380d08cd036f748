"""Every role on one machine, each a supervised process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.progress import Progress

from moodtide.runtime.local.supervisor import Child, Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter
from schemas.pulse import PULSE
from schemas.retry import StoppedError

TEND_SECONDS = 0.2


@dataclass
class Roles:
    pipeline: Pipeline
    supervisor: Supervisor

    def __post_init__(self) -> None:
        self._waiter = Waiter(self.pipeline, self.supervisor, may_start=True)

    def start(self, concurrencies: Sequence[int]) -> None:
        """A worker, and a crawler node for each concurrency."""
        self._waiter.start_workers()
        for number, concurrency in enumerate(concurrencies, 1):
            name = f"node-{number}"
            arguments = ["--name", name, "--concurrency", str(concurrency), "--quiet"]
            self.supervisor.start(name, ["crawler", *arguments])

    def start_scheduler(self, *, until_idle: bool = False, quiet: bool = False) -> Child:
        flags = ["--until-idle"] * until_idle + ["--quiet"] * quiet
        return self.supervisor.start("scheduler", ["scheduler", *flags], once=until_idle)

    def start_alerts(self) -> None:
        self.supervisor.start("alert", ["alert"])

    def tend(self, until: Callable[[], bool] = lambda: False) -> None:
        """Raises `StoppedError` when told to stop, and `ServiceError` if a role is past help."""
        while not until():
            PULSE.beat()
            self.supervisor.check()
            if self.pipeline.stop.wait(TEND_SECONDS):
                raise StoppedError

    def catch_up(self, progress: Progress, *, quiet: bool = False) -> None:
        """Polls every source once, and returns when the results are up to date."""
        if self.pipeline.settings.sources:
            scheduler = self.start_scheduler(until_idle=True, quiet=quiet)
            bar = progress.add_task("Crawling", total=None)
            self.tend(until=lambda: scheduler.finished)
            progress.remove_task(bar)
        self._waiter.wait(progress)
        self._waiter.wait_for_health(progress)
