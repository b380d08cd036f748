"""`moodtide erase`"""

import sys
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TextIO

import click

from moodtide.actions.erasing.imports import erase_leftovers
from moodtide.actions.erasing.steps import erase
from moodtide.alerts.message import QuotedPost
from moodtide.alerts.outbox import FILE_NAME, Outbox
from moodtide.project import ProjectFolder
from moodtide.terminal import clock, counted, say, warn
from producers.sources.erased import Erased
from schemas.errors import InputError


@click.command()
@click.argument("names", metavar="[ID_OR_LINK]...", nargs=-1)
@click.option(
    "--from-file",
    "file",
    type=click.File(encoding="utf-8-sig"),
    help="A file of ids or links, one a line; - for standard input.",
)
@click.option("--before", metavar="TIME", help="Erase everything posted before this time.")
@click.option(
    "--leftovers",
    is_flag=True,
    help="Erase withdrawn imports, and the paths and unused columns that earlier versions logged.",
)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.pass_obj
def command(
    folder: Path | None,
    names: Sequence[str],
    file: TextIO | None,
    before: str | None,
    leftovers: bool,
    yes: bool,
) -> None:
    """Remove documents, and quotations of them, from the results and the log for good.

    No replay, import or crawl brings them back. If it is cut off, run it again.
    """
    names = [name for line in (*names, *_lines(file)) if (name := line.strip())]
    if leftovers == bool(names or before):
        raise click.UsageError(
            "Give ids or links to erase, or --before TIME, or --leftovers alone."
        )
    project = ProjectFolder.open(folder)
    if leftovers:
        what = (
            "what imports have left behind, and the results that `replay --undo` would bring back"
        )
        pending = erase_leftovers(project, partial(_confirm, yes, what))
        say("Erased what imports had left behind. The results are as they were.")
        _say_pending(pending)
        return
    erasure = erase(project, names, before, partial(_confirm_time, yes))
    _unquote_alerts(project, erasure.erased)
    held = counted(erasure.documents_before, "document")
    say(f"Erased. The project held {held}, and now holds {erasure.documents_after:,}.")
    if erasure.unquoted:
        say(f"{counted(erasure.unquoted, 'other document')} lost a quotation.")
    _say_pending(erasure.pending)
    if copies := erasure.repeating:
        warn(
            f"An erased text is also the own text of {counted(len(copies), 'other document')}. "
            "To erase those too, give these ids to `moodtide erase`:"
        )
        click.echo("\n".join(sorted(copies)))


def _say_pending(places: Sequence[str]) -> None:
    for place in places:
        warn(f"Still pending: {place}")


def _unquote_alerts(project: ProjectFolder, erased: Erased) -> None:
    def is_erased(post: QuotedPost) -> bool:
        posted_at = int(post.posted_at.timestamp()) if post.posted_at else None
        return erased.covers(post.id, posted_at) or erased.own_text(post.text) != post.text

    if (project.state_folder / FILE_NAME).exists():
        with Outbox.open(project.state_folder) as outbox:
            outbox.unquote(is_erased)


def _lines(file: TextIO | None) -> list[str]:
    try:
        return file.readlines() if file else []
    except UnicodeDecodeError as error:
        raise InputError("--from-file: the file is not UTF-8. Save it so.") from error


def _confirm_time(yes: bool, count: int, cutoff: datetime) -> None:
    what = f"{counted(count, 'document')} from before {clock(cutoff)}, and any that arrive later"
    _confirm(yes, what)


def _confirm(yes: bool, what: str) -> None:
    if yes:
        say(f"Erasing {what}.")
    elif sys.stdin.isatty():
        click.confirm(f"Erase {what}? This cannot be undone", abort=True, err=True)
    else:
        raise InputError(f"This would erase {what}, for good. Add --yes to do it.")
