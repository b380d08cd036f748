"""`moodtide replay`"""

from functools import partial
from pathlib import Path

import click

from moodtide.actions.replay.progress import replaying, run_replay
from moodtide.actions.replay.steps import plan_going_back, plan_replay
from moodtide.project import ProjectFolder
from moodtide.runtime.worker_count import workers_option
from moodtide.terminal import warn


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what would change, and do not switch.")
@click.option("--undo", is_flag=True, help="Go back to the previous generation.")
@workers_option
@click.pass_obj
def command(folder: Path | None, dry_run: bool, undo: bool, workers: int | None) -> None:
    """Read the log again with today's settings and model, and switch to the new results.

    The old ones keep serving meanwhile. Nothing is fetched. If cut off, run it again to resume.
    """
    with replaying(ProjectFolder.open(folder)) as pipeline:
        planned = pipeline.retry(partial(plan_going_back if undo else plan_replay, pipeline))
        run_replay(pipeline, planned, dry_run, workers)
        if undo and not dry_run and (found := pipeline.differences(planned.target)):
            warn(f"The settings still differ from these results: {'; '.join(found)}.")
