"""`moodtide erase`"""

import sys
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TextIO

import click

from moodtide.actions.erasing import erase
from moodtide.project import ProjectFolder
from moodtide.terminal import clock, counted, say, warn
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
@click.option("--yes", is_flag=True, help="Do not ask before erasing by time.")
@click.pass_obj
def command(
    folder: Path | None, names: Sequence[str], file: TextIO | None, before: str | None, yes: bool
) -> None:
    """Remove documents from the results for good: no replay, import or crawl brings them back.

    Their raw pages stay in Kafka's log until its retention ends.
    """
    names = [name for line in (*names, *_lines(file)) if (name := line.strip())]
    if not (names or before):
        raise click.UsageError("Give ids or links to erase, or --before TIME.")
    erasure = erase(ProjectFolder.open(folder), names, before, partial(_confirm, yes))
    held = counted(erasure.documents_before, "document")
    say(f"Erased. The project held {held}, and now holds {erasure.documents_after:,}.")
    say("Their raw pages stay in the log until its retention (kafka.retention_days) ends.")
    if reposts := erasure.quoting:
        warn(
            f"An erased text is still quoted by {counted(len(reposts), 'other document')}. "
            "To erase those too, give these ids to `moodtide erase`:"
        )
        click.echo("\n".join(sorted(reposts)))


def _lines(file: TextIO | None) -> list[str]:
    try:
        return file.readlines() if file else []
    except UnicodeDecodeError as error:
        raise InputError("--from-file: the file is not UTF-8. Save it so.") from error


def _confirm(yes: bool, count: int, cutoff: datetime) -> None:
    what = f"{counted(count, 'document')} from before {clock(cutoff)}, and any that arrive later"
    if yes:
        say(f"Erasing {what}.")
    elif sys.stdin.isatty():
        click.confirm(f"Erase {what}? This cannot be undone", abort=True, err=True)
    else:
        raise InputError(f"This would erase {what}, for good. Add --yes to do it.")
