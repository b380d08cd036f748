"""`moodtide export`"""

from pathlib import Path
from typing import cast

import click

from moodtide.cli.commands.asking import Asked, filtering
from moodtide.export.contents import WHATS, Contents, What
from moodtide.export.writing import (
    FORMATS,
    Format,
    choose_format,
    write_file,
    write_standard_output,
)
from moodtide.queries.rankings import NAMES, Names
from moodtide.terminal import clock, counted, progress_bars, say, warn

_OTHER_NAMES = {"posts": "documents", "series": "trend"}


def _what(_context: click.Context, _parameter: click.Parameter, typed: str) -> str:
    what = _OTHER_NAMES.get(typed.lower(), typed.lower())
    if what not in WHATS:
        raise click.BadParameter(f"{typed!r} is none of them. A file's name goes after -o.")
    return what


@filtering
@click.argument("what", metavar=f"[{'|'.join(WHATS)}]", default="documents", callback=_what)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="Its name tells the format. Default: standard output, as CSV.",
)
@click.option("--format", "form", type=click.Choice(FORMATS, False), help="If the name does not.")
@click.option("--words", is_flag=True, help="With documents: add each one's words.")
@click.option("--rising", is_flag=True, help="With hot: rank by the rise.")
@click.option("--hashtags", is_flag=True, help="With hot: rank hashtags in place of words.")
@click.option("--only", type=click.Choice(NAMES, False), help="With hot: only the names of these.")
def command(
    asked: Asked,
    what: What,
    output: Path | None,
    words: bool,
    rising: bool,
    hashtags: bool,
    only: Names | None,
) -> None:
    """Write documents, or the rows of trend, turns or hot, to a data file.

    Every row is written unless --limit is given. The file appears whole or not at all.
    """
    output = None if output == Path("-") else output
    form = choose_format(output, cast(Format, asked.form) or None, what)
    table = Contents(what, words, rising, hashtags, only).table(asked.results, asked.question)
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
        rows += " for " + " to ".join(clock(asked.results.moment(time)) for time in table.span)
    say(f"Wrote {rows} to {output or 'standard output'}.")
    if not table.rows_read and what in ("documents", "trend"):
        say(asked.nothing_found())
    for warning in table.warnings:
        warn(warning)
    asked.warn_of_gaps(table.span)
