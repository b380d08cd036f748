"""The scheduler role: opens the frontier and Kafka, and runs the scheduler's loop."""

import logging
from collections.abc import Iterable
from contextlib import suppress

from moodtide.project import ProjectFolder
from moodtide.runtime.frontier_loan import held_frontier
from moodtide.runtime.local.services import connected
from moodtide.runtime.roles import exit_when_stuck, role
from producers.scheduler.loop import run_scheduler
from schemas.messages.health import SourceHealth
from schemas.retry import StoppedError

log = logging.getLogger(__name__)


def run_scheduler_role(project: ProjectFolder, until_idle: bool, quiet: bool) -> bool:
    """Returns whether it ran until idle and left a source paused that was meant to run."""
    with role("scheduler", quiet, project.settings.monitoring) as stop:
        exit_when_stuck()
        if not project.settings.crawled:
            log.info("There is nothing to crawl: moodtide.toml has no [[sources]] to fetch.")
        while not stop.is_set():
            with (
                suppress(StoppedError),
                held_frontier(project, stop) as (database, leave),
                connected(project, kafka=True) as settings,
            ):
                health = run_scheduler(settings, database, leave, until_idle)
                if not leave.is_set():
                    active = [one for one in health.sources if one.name not in settings.paused]
                    _log_summary(active)
                    return any(source.state == "paused" for source in active)
    return False


def _log_summary(sources: Iterable[SourceHealth]) -> None:
    """Repeats why a source is paused, since the first message may be far up the screen."""
    for source in sources:
        if source.state == "paused":
            log.warning("%s is left paused. %s", source.name, source.advice)
        elif source.advice:
            log.warning("%s is incomplete. %s", source.name, source.advice)
        else:
            log.info("%s is up to date. Pages fetched so far: %d.", source.name, source.pages)
