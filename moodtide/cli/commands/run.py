"""`moodtide run`"""

from pathlib import Path

import click

from moodtide.alerts.routing import check_routes
from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.runtime.backlog import noting_backlog
from moodtide.runtime.drift import advice
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import role
from moodtide.runtime.running import Roles
from moodtide.terminal import counted, progress_bars, say, warn
from moodtide.web.serving import serving_if_possible
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents


@click.command()
@click.option(
    "--until-idle", is_flag=True, help="Poll every source once, bring the results up to date, stop."
)
@click.pass_obj
def command(folder: Path | None, until_idle: bool) -> None:
    """Run every role on this machine, with the live page, until Ctrl-C."""
    project = ProjectFolder.open(folder)
    sources, crawl = project.settings.sources, project.settings.crawl
    if not until_idle:
        project.settings.web.check_is_guarded()
        check_routes(project.settings)
    with (
        alone(project, "run"),
        role("run", monitoring=None if until_idle else project.settings.monitoring) as stop,
        Pipeline.open(project, stop) as pipeline,
        noting_backlog(pipeline),
        Supervisor(project.folder) as supervisor,
    ):
        generation = pipeline.retry(pipeline.prepare_for_pages)
        if found := pipeline.differences(generation):
            warn(advice(found))
        if not sources:
            say("No source is set, so nothing is crawled. `moodtide init` shows how to add one.")
        roles = Roles(pipeline, supervisor)
        roles.start([crawl.concurrency] * crawl.nodes if sources else [])
        if until_idle:
            with progress_bars() as progress:
                roles.catch_up(progress)
            stored = pipeline.retry(lambda: count_documents(pipeline.catalogue.live().database))
            say(f"Up to date. The project holds {counted(stored[ALL], 'document')}.")
            return
        _go_on(roles)
    if until_idle:
        raise click.ClickException("Stopped before the results were up to date.")


def _go_on(roles: Roles) -> None:
    project = roles.pipeline.project
    if sources := project.settings.sources:
        roles.start_scheduler()
    if project.settings.alerts.routes:
        roles.start_alerts()
    say(f"Running with {counted(len(sources), 'source')}. Ctrl-C stops it.")
    say("In another terminal, try `moodtide status`, `moodtide trend` or `moodtide hot`.")
    with serving_if_possible(Live(project, roles.pipeline.catalogue), project.settings.web) as url:
        if url:
            say(f"The page is at {url}")
        roles.tend()
