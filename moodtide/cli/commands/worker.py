"""`moodtide worker`"""

from pathlib import Path

import click

from moodtide.project import ProjectFolder
from moodtide.runtime.worker import run_worker


@click.command()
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
def command(folder: Path | None, quiet: bool, number: int | None, keep_going: bool) -> None:
    """Run the Faust agents: enrich, emotion and hot words. Any number of workers share the work."""
    run_worker(ProjectFolder.open(folder), number, quiet, keep_going)
