"""`moodtide scheduler`"""

from pathlib import Path

import click

from moodtide.project import ProjectFolder
from moodtide.runtime.local.supervisor import INCOMPLETE_STATUS
from moodtide.runtime.scheduler import run_scheduler_role


@click.command("scheduler")
@click.option(
    "--until-idle",
    is_flag=True,
    help="Poll every source once, then stop. The status is 3 if a source is left paused.",
)
@click.option("--quiet", is_flag=True, help="Log only what needs attention.")
@click.pass_obj
def command(folder: Path | None, until_idle: bool, quiet: bool) -> None:
    """Run the one scheduler, which hands the sources' requests to the crawler nodes."""
    if run_scheduler_role(ProjectFolder.open(folder), until_idle, quiet):
        raise click.exceptions.Exit(INCOMPLETE_STATUS)
