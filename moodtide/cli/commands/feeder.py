"""`moodtide feeder`"""

from pathlib import Path

import click

from moodtide.actions.feeding.role import run_feeder_role
from moodtide.project import ProjectFolder
from moodtide.runtime.local.supervisor import INCOMPLETE_STATUS


@click.command("feeder")
@click.option(
    "--until-idle",
    is_flag=True,
    help="Take what is there now, then stop. The status is 3 if a file cannot be read.",
)
@click.option("--inbox-only", is_flag=True, help="Leave the folders to another feeder.")
@click.option("--quiet", is_flag=True, help="Log only what needs attention.")
@click.pass_obj
def command(folder: Path | None, /, **options: bool) -> None:
    """Import what arrives in the folder sources and on the inbox topic. `run` does this too."""
    if run_feeder_role(ProjectFolder.open(folder), **options):
        raise click.exceptions.Exit(INCOMPLETE_STATUS)
