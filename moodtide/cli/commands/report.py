"""`moodtide report`"""

from pathlib import Path
from time import time

import click

from moodtide.atomic_write import replacing
from moodtide.cli.commands.asking import Asked, filtering
from moodtide.report.collect import gather
from moodtide.report.page import render
from moodtide.report.wording import LANGUAGES
from moodtide.terminal import clock, counted, say


def _web_page(_context: click.Context, _parameter: click.Parameter, output: Path) -> Path:
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"a report is a web page, so end {str(output)!r} in .html.")
    return output


@filtering
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    default="report.html",
    show_default=True,
    callback=_web_page,
)
@click.option(
    "--language", type=click.Choice(LANGUAGES, False), default=LANGUAGES[0], show_default=True
)
@click.option("--format", "form", type=click.Choice(["html"], False), hidden=True)
def command(asked: Asked, output: Path, language: str) -> None:
    """Write one HTML file that tells what happened, when, and how people took it.

    With no range it covers the 24 hours up to the watch's newest document. --limit is how many
    episodes, stories and salient posts are listed: 5 unless told.
    """
    with replacing(output) as draft:
        facts = gather(asked.results, asked.question)
        draft.write_text(render(facts, language, int(time())), encoding="utf-8")
    start, end = (clock(asked.results.moment(edge)) for edge in facts.frame.span)
    documents = counted(facts.now.documents, "document")
    say(f"Wrote {output}: {documents} from {start} to {end}.")
    if not facts.now.documents:
        say(asked.nothing_found())
    asked.warn_of_gaps(facts.frame.span)
