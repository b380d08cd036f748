"""`moodtide scheduler`"""

import logging
from pathlib import Path

import click

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from moodtide.runtime.roles import role
from producers.scheduler.frontier_file import open_frontier
from producers.scheduler.loop import run_scheduler
from schemas.messages.health import CrawlHealth

log = logging.getLogger(__name__)


@click.command("scheduler")
@click.option("--until-idle", is_flag=True, help="Poll every source once, then stop.")
@click.option("--quiet", is_flag=True, help="Log only what needs attention.")
@click.pass_obj
def command(folder: Path | None, until_idle: bool, quiet: bool) -> None:
    """Run the one scheduler, which hands the sources' requests to the crawler nodes."""
    project = ProjectFolder.open(folder)
    with (
        role("scheduler", quiet, project.settings.monitoring) as stop,
        open_frontier(project.state_folder / "frontier.sqlite") as database,
        connected(project, kafka=True) as settings,
    ):
        if not settings.sources:
            log.info("There is nothing to crawl: moodtide.toml has no [[sources]].")
        health = run_scheduler(settings, database, stop, until_idle)
        if until_idle and not stop.is_set():
            _sum_up(health)


def _sum_up(health: CrawlHealth) -> None:
    """Why a source is paused was logged when it happened, which may be far up the screen."""
    for source in health.sources:
        if source.state == "paused":
            log.warning("%s is left paused. %s", source.name, source.advice)
        elif source.advice:
            log.warning("%s is incomplete. %s", source.name, source.advice)
        else:
            log.info("%s is up to date. Pages fetched so far: %d.", source.name, source.pages)
