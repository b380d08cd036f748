"""`moodtide status`"""

from pathlib import Path

import click

from moodtide.cli.output import write_json_lines
from moodtide.cli.tables.status import show_status
from moodtide.project import ProjectFolder
from moodtide.queries.results import Results
from moodtide.queries.status import read_status, status_row
from moodtide.terminal import clock


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "jsonl"], False),
    default="table",
    show_default=True,
)
@click.pass_obj
def command(folder: Path | None, form: str) -> None:
    """Show what is stored, the sources and their gaps, the nodes, lag and dead letters."""
    with Results.open(ProjectFolder.open(folder)) as results:
        status = read_status(results)
    if form == "table":
        show_status(status, lambda time: clock(results.moment(time)))
    else:
        write_json_lines([status_row(results, status)])
