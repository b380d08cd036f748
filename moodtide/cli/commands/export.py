"""`moodtide export`"""

from pathlib import Path
from typing import Any

import click

from moodtide.cli.querying import QueryContext, taking
from moodtide.export.table import OPTIONS, WHATS, What, table_of
from moodtide.export.writing import (
    FORMATS,
    Format,
    choose_format,
    write_file,
    write_standard_output,
)
from moodtide.queries.caveats import nothing_found
from moodtide.queries.request import Request
from moodtide.terminal import clock, counted, progress_bars, say

_OTHER_NAMES = {"posts": "documents", "series": "trend"}


def _what(_context: click.Context, _parameter: click.Parameter, typed: str) -> str:
    what = _OTHER_NAMES.get(typed.lower(), typed.lower())
    if what not in WHATS:
        raise click.BadParameter(f"{typed!r} is none of them. A file's name goes after -o.")
    return what


@taking(OPTIONS)
@click.command()
@click.argument("what", metavar=f"[{'|'.join(WHATS)}]", default="documents", callback=_what)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="Its name tells the format. Default: standard output, as CSV.",
)
@click.option("--format", "form", type=click.Choice(FORMATS, False), help="If the name does not.")
@click.pass_obj
def command(
    folder: Path | None, /, what: What, output: Path | None, form: Format | None, **given: Any
) -> None:
    """Write documents, or the rows of trend, turns or hot, to a data file.

    Every row is written unless --limit is given. The file appears whole or not at all.
    --words goes with documents, and --rising, --hashtags and --only go with hot.
    """
    output = None if output == Path("-") else output
    form = choose_format(output, form, what)
    with QueryContext.open(folder, given) as context:
        _export(context, what, output, form)


def _export(context: QueryContext, what: What, output: Path | None, form: Format) -> None:
    table = table_of(what, context.results, context.values(OPTIONS))
    if output:
        with progress_bars() as progress:
            if not progress.disable:
                table.rows = progress.track(
                    table.rows, table.count and table.count(), description="Exporting"
                )
            write_file(table, output, form)
    else:
        write_standard_output(table, form)
    rows = counted(table.rows_read, "document" if what == "documents" else "row")
    if table.span:
        rows += " for " + " to ".join(clock(context.results.moment(time)) for time in table.span)
    say(f"Wrote {rows} to {output or 'standard output'}.")
    if not table.rows_read and what in ("documents", "trend"):
        say(nothing_found(context.results, context.request(Request).selection))
    context.warn(table.warnings)
