"""`moodtide worker`"""

from pathlib import Path

import click

from moodtide.project import ProjectFolder
from moodtide.runtime.worker import Job, run_worker
from schemas.messages.topics import ROLES


@click.command()
@click.option(
    "--role",
    "roles",
    type=click.Choice(list(ROLES)),
    multiple=True,
    help="Do only this part of the work. May be repeated. Default: every role.",
)
@click.option("--quiet", is_flag=True, help="Log only what goes wrong.")
@click.option(
    "--generation",
    "number",
    type=click.IntRange(1),
    help="Work on this generation instead of the live one, to speed up a replay.",
)
@click.option(
    "--keep-going",
    is_flag=True,
    help="Make dead letters of pages that crash or hang, however many come in a row.",
)
@click.pass_obj
def command(
    folder: Path | None, roles: tuple[str, ...], quiet: bool, number: int | None, keep_going: bool
) -> None:
    """Run the Faust agents, which enrich pages and compute the series, words and events.

    Any number of workers share the work of each role. Every role needs at least one.
    """
    chosen = tuple(role for role in ROLES if role in roles or not roles)
    run_worker(ProjectFolder.open(folder), Job(chosen, number, quiet, keep_going))
