"""`moodtide import`"""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, get_args

import click

from moodtide.actions.importing.files import check_usable, dry_run_files, open_files
from moodtide.actions.importing.tally import Tally
from moodtide.cli.document_rows import document_row
from moodtide.cli.encoding_option import encoding_option
from moodtide.cli.output import write_json_lines
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import starting
from moodtide.terminal import counted, say, warn
from producers.importing.files import ImportFile
from producers.importing.names import STANDARD_INPUT
from producers.importing.plans import Choices
from producers.sources.rows.pages import KEYS
from producers.sources.rows.places import platform_in
from schemas.messages.pages import DateOrder, DecimalMark


def _read_map(_context: click.Context, _option: object, pairs: Sequence[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for pair in pairs:
        key, equals, column = (part.strip() for part in pair.replace("＝", "=").partition("="))
        if not equals or (key := key.lower()) not in KEYS:
            raise click.BadParameter(f"{pair!r} is not KEY=COLUMN. The keys: {', '.join(KEYS)}.")
        if columns.setdefault(key, column) != column:
            raise click.BadParameter(f"{key} is given twice.")
    return columns


def _read_platform(_context: click.Context, _option: object, name: str | None) -> str | None:
    if name is not None and not platform_in(name):
        raise click.BadParameter(f"{name!r} is not one word, such as douyin.")
    return name


@click.command()
@click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--source", help="The source to file the rows under. Default: each file's name.")
@click.option("--dry-run", is_flag=True, help="Print the documents, and store nothing.")
@click.option("--undo", is_flag=True, help="Take back every import of these files, by a replay.")
@click.option(
    "--map",
    "columns",
    metavar="KEY=COLUMN",
    multiple=True,
    callback=_read_map,
    help="Read this column as the key; with no column, read none. May be repeated.",
)
@click.option(
    "--platform",
    metavar="NAME",
    callback=_read_platform,
    help="Where the rows are from, such as douyin, if the columns do not show it.",
)
@click.option("--sheet", metavar="NAME", help="Read only this sheet, table or list of a file.")
@encoding_option
@click.option(
    "--date-order", type=click.Choice(get_args(DateOrder)), help="How to read 03/04/2026."
)
@click.option("--decimal-mark", type=click.Choice(get_args(DecimalMark)), help="How to read 1.000.")
@click.option("--html/--no-html", default=None, help="Whether the texts are markup.")
@click.option(
    "--comments/--no-comments",
    default=None,
    help="Whether a row's Weibo id or link is that of the post that it comments on.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Start this many workers to enrich, at about 300 MB each, and from two up one more for "
    "events. Those past kafka.partitions get no page.",
)
@click.pass_obj
def command(
    folder: Path | None,
    /,
    paths: Sequence[Path],
    source: str | None,
    dry_run: bool,
    undo: bool,
    workers: int | None,
    **choices: Any,
) -> None:
    """Import posts from CSV, TSV, xlsx, xls, JSON, JSON Lines or SQLite files.

    FILE may be gzipped, a folder, or - for standard input. The columns of MediaCrawler and of the
    usual Weibo collectors are known, as are obvious Chinese and English names. A row needs `text`
    and `posted_at`, and may have `id`, `author`, `title`, `url`, `likes`, `comments` and `reposts`.

    Importing a file again changes nothing. Rejected rows are listed in the folder `rejected`.
    """
    project = ProjectFolder.open(folder)
    if undo:
        if dry_run or workers or source is not None or Choices(**choices) != Choices():
            raise click.UsageError("--undo takes files, and no other option.")
        from moodtide.actions.importing.undoing import undo_import
        from moodtide.cli.tables.difference import show_difference

        undo_import(project, paths, show_difference)
        return
    if dry_run and workers:
        raise click.UsageError("--dry-run starts no worker, so leave out --workers.")
    if paths.count(STANDARD_INPUT) > 1:
        raise click.UsageError("Standard input can be read only once.")
    chosen = Choices(**choices)
    files = [file for path in paths for file in open_files(path, source, project, chosen)]
    _introduce(files)
    tallies = _preview(project, files) if dry_run else _store(project, files, workers)
    check_usable(project, paths, tallies, dry_run)


def _introduce(files: Sequence[ImportFile]) -> None:
    """Describes how each file is read. Neighbours that are read alike share one description."""
    for notes, group in groupby(files, lambda file: file.notes):
        first, *more = group
        say(f"{first.label} and {counted(len(more), 'more file')}" if more else first.label)
        for note in notes:
            say(f"  {note}")


def _preview(project: ProjectFolder, files: Sequence[ImportFile]) -> list[Tally]:
    zone = project.settings.zone
    tallies = dry_run_files(
        files, zone, lambda found: write_json_lines(document_row(one, zone) for one in found)
    )
    for tally in tallies:
        _summarise(tally, "to store")
    return tallies


def _store(project: ProjectFolder, files: Sequence[ImportFile], workers: int | None) -> list[Tally]:
    try:
        with starting(project, kafka=True, clickhouse=True):
            # Their clients load while the services start, and never for a dry run.
            from moodtide.actions.importing.storing import import_files

            outcome = import_files(project, files, workers)
    except KeyboardInterrupt:
        raise click.ClickException("Stopped. Import the same again; no row counts twice.") from None
    for tally in outcome.tallies:
        _summarise(tally, "stored")
    say(f"The project holds {counted(outcome.documents, 'document')}, {outcome.new:,} of them new.")
    return outcome.tallies


def _summarise(tally: Tally, stored: str) -> None:
    say(
        f"{tally.file.label}: {counted(tally.read, 'row')} read, {tally.stored:,} {stored}, "
        f"{tally.repeated:,} repeated, {tally.rejected.total():,} rejected."
    )
    for reason, rows in tally.rejected.most_common():
        first = tally.examples[reason]
        warn(f"  {reason}: {counted(rows, 'row')}, such as {first.item} ({first.detail})")
    if tally.listing.problem:
        warn(f"  {tally.listing.problem}")
    elif tally.listing.path:
        say(f"  The rejected rows are in {tally.listing.path}")
