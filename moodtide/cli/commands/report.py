"""`moodtide report`"""

from pathlib import Path
from time import time
from typing import Any

import click

from moodtide.atomic_write import replacing
from moodtide.cli.querying import QueryContext, taking
from moodtide.queries.caveats import nothing_found
from moodtide.queries.digest.collect import DigestRequest, digest
from moodtide.queries.request import Request
from moodtide.report.page import render
from moodtide.terminal import clock, counted, say
from moodtide.wording import LANGUAGES


def _web_page(_context: click.Context, _parameter: click.Parameter, output: Path) -> Path:
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"a report is a web page, so end {str(output)!r} in .html.")
    return output


@taking(digest.options)
@click.command()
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
@click.pass_obj
def command(folder: Path | None, /, output: Path, language: str, **given: Any) -> None:
    """Write one HTML file that tells what happened, when, and how people took it.

    With no range it covers the 24 hours up to the watch's newest document. --limit is how many
    events, episodes and salient posts are listed: 5 unless told.
    """
    with QueryContext.open(folder, given) as context:
        results, request = context.results, context.request(Request)
        with replacing(output) as draft:
            answer = digest(results, DigestRequest.like(request, language=language))
            (facts,) = answer.rows
            draft.write_text(render(facts, language, int(time())), encoding="utf-8")
        start, end = (clock(results.moment(edge)) for edge in facts.frame.span)
        say(f"Wrote {output}: {counted(facts.now.documents, 'document')} from {start} to {end}.")
        if not facts.now.documents:
            say(nothing_found(results, request.selection))
        context.warn(answer.warnings)
