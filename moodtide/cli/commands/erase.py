"""`moodtide erase`"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

import click

from moodtide.actions.erasing import erase, resolve
from moodtide.project import ProjectFolder
from moodtide.queries.request import typed_time
from moodtide.queries.results import Results
from moodtide.runtime.backlog import noting_backlog
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter
from moodtide.terminal import clock, counted, progress_bars, say, warn
from schemas.errors import InputError
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents
from streams.store.erasures import count_before, quoting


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
    project = ProjectFolder.open(folder)
    with Results.open(project) as results:
        cutoff = typed_time("--before", before, results.generation.recipe.zone)
        if cutoff:
            _confirm(results, cutoff, yes)
        with (
            Pipeline.open(project) as pipeline,
            noting_backlog(pipeline),
            Supervisor(project.folder) as supervisor,
        ):
            live = pipeline.ready()
            ids = resolve(pipeline, live, names)
            held = count_documents(live.database)[ALL]
            waiter = Waiter(pipeline, supervisor, may_start=not project.settings.kafka.servers)
            waiter.ensure_worker(live)
            reposts = quoting(live.database, ids)
            erase(pipeline, live, ids, cutoff)
            with progress_bars() as progress:
                left = count_documents(waiter.wait(progress).database)[ALL]
    say(f"Erased. The project held {counted(held, 'document')}, and now holds {left:,}.")
    say("Their raw pages stay in the log until its retention (kafka.retention_days) ends.")
    if reposts:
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


def _confirm(results: Results, cutoff: int, yes: bool) -> None:
    if cutoff > time.time():
        raise InputError("--before is in the future, so it would shut out documents yet to come.")
    documents = counted(count_before(results.generation.database, cutoff), "document")
    what = f"{documents} from before {clock(results.moment(cutoff))}, and any that arrive later"
    if yes:
        say(f"Erasing {what}.")
    elif sys.stdin.isatty():
        click.confirm(f"Erase {what}? This cannot be undone", abort=True, err=True)
    else:
        raise InputError(f"This would erase {what}, for good. Add --yes to do it.")
