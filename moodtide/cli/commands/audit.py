"""`moodtide audit`"""

import re
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from shlex import quote
from typing import Any

import click
from click.core import ParameterSource

from moodtide.actions.auditing.checking import Audit, AuditRow, check
from moodtide.actions.auditing.correcting import correct, refusal_of, undo
from moodtide.actions.auditing.drawing import OPTIONS, DrawRequest, draw_sheet
from moodtide.actions.auditing.sheets import read_sheet
from moodtide.cli.encoding_option import encoding_option
from moodtide.cli.querying import QueryContext, taking
from moodtide.cli.tables.audit import show_audit
from moodtide.export.audit_sheet import LANGUAGES, check_new_sheet, write_sheet
from moodtide.queries.corrections import correction_notices
from moodtide.queries.registry import Answer
from moodtide.terminal import counted, say
from streams.emotion.audit.readings import widest_margin


@taking(OPTIONS)
@click.command()
@click.argument("sheet", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="A new .xlsx or .csv file for the sample. Default: audit-WATCH.xlsx.",
)
@click.option(
    "--language",
    type=click.Choice(LANGUAGES, False),
    default=LANGUAGES[0],
    show_default=True,
    help="Of the workbook's guide and list of labels.",
)
@click.option("--correct", is_flag=True, help="Correct the watch by the labels in SHEET.")
@click.option("--undo", is_flag=True, help="Take back the correction of --watch.")
@encoding_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "jsonl", "csv"], False),
    default="table",
    show_default=True,
)
@click.pass_obj
def command(folder: Path | None, /, sheet: Path | None, **given: Any) -> None:
    """Check a watch's shares against your own labels on a random sample.

    \b
    moodtide audit --watch phone               draws the sample into a sheet
    moodtide audit audit-phone.xlsx            compares, once you have labelled it
    moodtide audit audit-phone.xlsx --correct  corrects the watch's figures
    moodtide audit --watch phone --undo        takes that back

    It takes no --match, since a correction belongs to a saved watch.
    """
    if sheet:
        _allow_only(
            ("sheet", "correct", "encoding", "form"),
            "a labelled SHEET, which knows what it was drawn from. A new sheet's name follows -o",
        )
        labelled = read_sheet(sheet, given["encoding"])
        with QueryContext.open(folder, given) as context:
            audit = check(context.results, labelled)
            (_correct if given["correct"] else _compare)(context, audit, sheet)
    elif given["undo"]:
        _allow_only(("undo", "watch"), "--undo")
        with QueryContext.open(folder, given) as context:
            _undo(context)
    else:
        drawing = ("output", "language", *(option.name for option in OPTIONS))
        _allow_only(drawing, "drawing a sample. It needs a labelled SHEET")
        output = given["output"] or Path(
            re.sub(r"[^\w-]+", "_", f"audit-{given['watch']}") + ".xlsx"
        )
        check_new_sheet(output)
        with QueryContext.open(folder, given) as context:
            _draw(context, output)


def _allow_only(names: Collection[str], step: str) -> None:
    context = click.get_current_context()
    for one in context.command.params:
        typed = context.get_parameter_source(one.name or "") is ParameterSource.COMMANDLINE
        if typed and one.name not in names:
            raise click.UsageError(f"{one.opts[-1]} does not go with {step}.")


def _draw(context: QueryContext, output: Path) -> None:
    sample, rows = draw_sheet(context.results, DrawRequest(**context.values(OPTIONS)))
    write_sheet(rows, output, context.given["language"])
    say(
        f"Wrote {output}: {len(rows):,} of {counted(sample.documents, 'scored document')} of the "
        f"watch {sample.watch!r}, in random order."
    )
    if margin := widest_margin(len(rows), sample.documents):
        say(f"Labelling them all gives each share to within about {100 * margin:.1f} points.")
    say(f"Fill in the column `label` from the top, then run `moodtide audit {quote(str(output))}`.")


def _compare(context: QueryContext, audit: Audit, sheet: Path) -> None:
    rows = _show(context, audit)
    for notice in correction_notices(context.results, audit.sample.watch):
        say(notice)
    if any(row.beyond_chance for row in rows) and not refusal_of(audit):
        say(f"`moodtide audit {quote(str(sheet))} --correct` corrects the watch by your labels.")


def _correct(context: QueryContext, audit: Audit, _sheet: Path) -> None:
    adjustment = correct(audit)
    _show(context, audit)
    if adjustment:
        say(next(correction_notices(context.results, audit.sample.watch)))
    else:
        earlier = " The earlier correction is removed." if audit.estimator.adjustment else ""
        say(
            "The model's own figures are within chance of yours, so they are left as they are: "
            f"a correction would only add your sample's noise.{earlier}"
        )


def _show(context: QueryContext, audit: Audit) -> Sequence[AuditRow]:
    answer = Answer(
        AuditRow, audit.rows(), warnings=[*audit.doubts()], notes=lambda _: audit.notes()
    )
    return context.show(answer, partial(show_audit, audit))


def _undo(context: QueryContext) -> None:
    watch = context.values(OPTIONS)["watch"]
    if undo(context.results, watch):
        say(f"The watch {watch!r} shows the model's own figures again.")
    else:
        say(f"The watch {watch!r} has no correction. `moodtide status` names those that have.")
