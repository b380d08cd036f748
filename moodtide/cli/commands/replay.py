"""`moodtide replay`"""

from pathlib import Path

import click

from moodtide.actions.erasing.imports import clear_spent_imports
from moodtide.actions.replay.steps import replay_project
from moodtide.cli.tables.difference import show_difference
from moodtide.project import ProjectFolder


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what would change, and do not switch.")
@click.option("--undo", is_flag=True, help="Go back to the previous generation.")
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Start this many workers to enrich, at about 300 MB each, and from two up one more for "
    "events. Those past kafka.partitions get no page.",
)
@click.pass_obj
def command(folder: Path | None, dry_run: bool, undo: bool, workers: int | None) -> None:
    """Read the log again with today's settings and model, and switch to the new results.

    The old ones keep serving meanwhile. Nothing is fetched. If cut off, run it again to resume.
    """
    project = ProjectFolder.open(folder)
    replay_project(
        project, show_difference, clear_spent_imports, dry_run=dry_run, undo=undo, workers=workers
    )
