"""The options that the commands for results share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from moodtide.cli.output import Row, write_csv, write_json_lines
from moodtide.project import ProjectFolder
from moodtide.queries.caveats import gap_warnings, nothing_found
from moodtide.queries.results import Question, Results
from moodtide.queries.typed_times import typed_range
from moodtide.terminal import clock, counted, warn
from schemas.settings.watches import ALL, KINDS
from streams.core.grid import GRAINS, Span
from streams.watches.selection import Selection

MOST_ROWS = 10_000_000

_FILTERS = [
    click.option("--watch", default=ALL, show_default=True, help="A watch's name."),
    click.option("--source", "sources", multiple=True, help="Only this source. May be repeated."),
    click.option("--kind", type=click.Choice(KINDS, False), help="Only this kind of document."),
    click.option(
        "--from", "start", metavar="TIME", help="Such as 2026-08-19 or '2026-08-19 14:00'."
    ),
    click.option("--to", "end", metavar="TIME", help="Where the range ends; not included."),
    click.option("--every", type=click.Choice(GRAINS, False), help="The length of a bucket."),
    click.option("--limit", type=click.IntRange(1, MOST_ROWS), metavar="N", help="At most N rows."),
]
_FORMAT = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "jsonl", "csv"], False),
    default="table",
    show_default=True,
)


@dataclass(frozen=True)
class Asked:
    results: Results
    question: Question
    form: str

    def answer(
        self, columns: Sequence[str], rows: Iterable[Row], table: Callable[[], None]
    ) -> None:
        if self.form == "jsonl":
            write_json_lines(rows)
        elif self.form == "csv":
            write_csv(columns, rows)
        else:
            table()

    def heading(self, what: str, span: Span, documents: int, background_days: int) -> str:
        start, end = (clock(self.results.moment(time)) for time in span)
        against = f" against {counted(background_days, 'day')}" if background_days else ""
        return f"{what}, {start} to {end}: {counted(documents, 'document')}{against}"

    def nothing_found(self) -> str:
        return nothing_found(self.results, self.question.selection)

    def warn_of_gaps(self, span: Span | None = None) -> None:
        for warning in gap_warnings(self.results, self.question, span):
            warn(warning)


def asking(answer: Callable[..., None]) -> click.Command:
    """Makes a command of a function that takes an `Asked`, and any options of its own."""
    return filtering(_FORMAT(answer))


def filtering(answer: Callable[..., None]) -> click.Command:
    """As `asking`, for a function that brings its own `--format`, named `form`."""

    @click.pass_obj
    @wraps(answer)
    def ask(folder: Path | None, /, **options: Any) -> None:
        project = ProjectFolder.open(folder)
        with Results.open(project) as results:
            zone = results.generation.recipe.zone
            span = typed_range(("--from", "--to"), options.pop("start"), options.pop("end"), zone)
            selection = Selection(options.pop("watch"), options.pop("kind"), options.pop("sources"))
            question = Question(selection, *span, options.pop("every"), options.pop("limit"))
            if notice := results.backlog_notice():
                warn(notice)
            answer(Asked(results, question, options.pop("form") or ""), **options)

    for option in reversed(_FILTERS):
        ask = option(ask)
    return click.command()(ask)
