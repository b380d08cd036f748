"""`moodtide run`"""

from functools import partial
from pathlib import Path

import click

from moodtide.alerts.routing import check_routes
from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.queries.warming import warm_up_soon
from moodtide.runtime.local.supervisor import INCOMPLETE_STATUS
from moodtide.runtime.standalone import Roles, run_roles
from moodtide.terminal import counted, progress_bars, say
from moodtide.web.serving import announce, inbox_door, serving_if_possible
from moodtide.web.signing_in import link_to, open_in_browser, with_key


@click.command()
@click.option(
    "--until-idle",
    is_flag=True,
    help="Poll every source once, bring the results up to date, and stop. "
    "The status is 3 if a source is left paused, or a file unread.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.pass_obj
def command(folder: Path | None, until_idle: bool, no_browser: bool) -> None:
    """Run every role on this machine, with the page, until Ctrl-C.

    It follows changes of the sources and alerts, whether made in the page or in moodtide.toml.
    """
    project = ProjectFolder.open(folder)
    if not until_idle:
        project.settings.web.check_is_guarded()
        check_routes(project.settings)
        run_roles(project, partial(_serve, browse=not no_browser), probes=True)
        return
    if (outcome := run_roles(project, _catch_up, probes=False)) is None:
        raise click.ClickException("Stopped before the results were up to date.")
    documents, paused, left_files_unread = outcome
    holding = f"The project holds {counted(documents, 'document')}."
    if paused:
        say(f"Left paused: {', '.join(paused)}. `moodtide status` says why. {holding}")
    elif left_files_unread:
        say(f"Some files could not be read. `moodtide status` says why. {holding}")
    if paused or left_files_unread:
        raise click.exceptions.Exit(INCOMPLETE_STATUS)
    say(f"Up to date. {holding}")


def _catch_up(roles: Roles) -> tuple[int, list[str], bool]:
    if not roles.pipeline.settings.sources:
        say("No source is set, so nothing is crawled. `moodtide init` shows how to add one.")
    with progress_bars() as progress:
        paused = roles.catch_up(progress)
    return roles.count_documents(), paused, roles.left_files_unread


def _serve(roles: Roles, browse: bool) -> None:
    project = roles.pipeline.project
    live = Live(project, roles.pipeline.catalogue)
    web, key = with_key(project.settings.web)
    with (
        roles.following(),
        inbox_door(project, roles.pipeline.stop, roles.pipeline) as door,
        serving_if_possible(live, web, door) as url,
    ):
        if url:
            announce(project.settings, url, key)
            warm_up_soon(live)
            if browse:
                open_in_browser(project, link_to(url, key))
        if sources := project.settings.sources:
            say(f"Collecting from {counted(len(sources), 'source')}. The page can add more.")
        else:
            say("There you can load a file, add a source, or follow a topic.")
        say("Leave this window open while you work. Ctrl-C stops Moodtide, and your data stays.")
        roles.follow()
