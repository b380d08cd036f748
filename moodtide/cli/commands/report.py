"""`moodtide report`"""

from pathlib import Path
from time import time
from typing import Any

import click

from moodtide.atomic_write import replacing
from moodtide.briefs.writing import Question, check_is_on, why_not
from moodtide.cli.querying import QueryContext, taking
from moodtide.project import ProjectFolder
from moodtide.queries.caveats import nothing_found
from moodtide.queries.digest.collect import DigestRequest, digest
from moodtide.queries.digest.rows import Digest
from moodtide.queries.request import Request
from moodtide.report.blocks import Section
from moodtide.report.files import FORMATS
from moodtide.report.outline import outline
from moodtide.terminal import clock, counted, say, warn
from moodtide.wording import LANGUAGES, Wording


def _known_kind(_context: click.Context, _parameter: click.Parameter, output: Path) -> Path:
    if output.suffix.lower()[1:] not in FORMATS:
        raise click.BadParameter(f"end {str(output)!r} in .html, or in .docx for a Word file.")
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
    callback=_known_kind,
)
@click.option(
    "--language", type=click.Choice(LANGUAGES, False), default=LANGUAGES[0], show_default=True
)
@click.option(
    "--written",
    is_flag=True,
    help="Send the report's facts and quotations to the model of [briefs], and add its analysis.",
)
@click.option("--show-prompt", is_flag=True, help="Only print what --written would send.")
@click.option("--format", "form", type=click.Choice(["html"], False), hidden=True)
@click.pass_obj
def command(
    folder: Path | None,
    /,
    output: Path,
    language: str,
    written: bool,
    show_prompt: bool,
    **given: Any,
) -> None:
    """Write an HTML or Word file that tells what happened, when, and how people took it.

    End the file's name in .html or .docx. With no range it covers the 24 hours up to the watch's
    newest document, or the whole of an --event. --limit is how many events, episodes and salient
    posts are listed: 5 unless told.
    """
    with QueryContext.open(folder, given) as context:
        results, request = context.results, context.request(Request)
        asked = DigestRequest.like(request, language=language)
        if written or show_prompt:
            check_is_on(results.project)
        if show_prompt:
            (facts,) = digest(results, asked).rows
            question = Question.of(results.project, facts, language)
            say(f"--written would send this to {question.endpoint.settings.endpoint}:")
            click.echo(question.endpoint.body(question.messages))
            return
        with replacing(output) as draft:
            answer = digest(results, asked)
            (facts,) = answer.rows
            is_wanted = written and facts.now.documents
            analysis = _analysis(results.project, facts, language) if is_wanted else None
            report = outline(facts, language, int(time()), analysis)
            draft.write_bytes(FORMATS[output.suffix.lower()[1:]].write(report))
        start, end = (clock(results.moment(edge)) for edge in facts.frame.span)
        say(f"Wrote {output}: {counted(facts.now.documents, 'document')} from {start} to {end}.")
        if not facts.now.documents:
            say(nothing_found(results, request.selection))
        context.warn(answer.warnings)


def _analysis(project: ProjectFolder, facts: Digest, language: str) -> Section:
    question = Question.of(project, facts, language)
    told, quoted = len(question.dossier.facts), len(question.dossier.posts)
    address = question.endpoint.settings.endpoint
    say(f"Sending {counted(told, 'fact')} and {counted(quoted, 'quotation')} to {address}.")
    section, failure = question.send()
    if failure:
        warn(why_not(Wording("en", facts.frame.span, facts.frame.grid), failure))
    return section
