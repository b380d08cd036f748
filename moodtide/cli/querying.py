"""Makes a command of a query: its options from the request's fields, its output from the rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec.structs import asdict

from moodtide.cli.output import write_csv, write_json_lines
from moodtide.cli.tables.base import show_table
from moodtide.export.cells import joined
from moodtide.project import ProjectFolder
from moodtide.queries.registry import Answer, Query, Row
from moodtide.queries.request import MOST_ROWS, Limit, Option, Request, options_of, read_options
from moodtide.queries.results import Results
from moodtide.terminal import clock, say, warn

RequestT = TypeVar("RequestT", bound=Request)
RowT = TypeVar("RowT", bound=Row)

_FLAGS = {"within": "--in"}  # where a flag is not the option's own label


@dataclass(frozen=True)
class QueryContext:
    """One run of a command: the open results, and the options as they were typed."""

    results: Results
    given: dict[str, Any]
    _warned: set[str] = field(default_factory=set)

    @classmethod
    @contextmanager
    def open(cls, folder: Path | None, given: dict[str, Any]) -> Iterator["QueryContext"]:
        with Results.open(ProjectFolder.open(folder)) as results:
            yield cls(results, given)

    @property
    def form(self) -> str:
        return str(self.given["form"])

    def request(self, request_type: type[RequestT]) -> RequestT:
        return self.results.within_event(request_type(**self.values(options_of(request_type))))

    def values(self, options: Iterable[Option]) -> dict[str, Any]:
        labelled = (replace(option, label=_flag(option)) for option in options)
        return read_options(labelled, self.given, self.results.zone)

    def show(self, answer: Answer[RowT], table: Callable[[Sequence[RowT]], None]) -> list[RowT]:
        """Prints the rows in the chosen format, then what a person should know about them."""
        rows = list(answer.rows)
        if self.form == "jsonl":
            write_json_lines(rows)
        elif self.form == "csv":
            write_csv(list(answer.row_type.columns()), map(asdict, rows))
        elif rows:
            table(rows)
        self.comment(answer, rows)
        return rows

    def comment(self, answer: Answer[RowT], rows: Sequence[RowT]) -> None:
        for note in answer.notes(rows) if answer.notes else ():
            say(note)
        self.warn(answer.warnings)

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                warn(warning)


def query_command(
    query: Query[Any, Any], *extras: click.Parameter
) -> Callable[[Callable[[QueryContext], None]], click.Command]:
    """`extras` are the options that only the command line has. The help is the query's."""

    def decorate(run: Callable[[QueryContext], None]) -> click.Command:
        @click.pass_obj
        def callback(folder: Path | None, /, **given: Any) -> None:
            with QueryContext.open(folder, given) as context:
                run(context)

        form = click.Option(
            ["--format", "form"],
            type=click.Choice(["table", "jsonl", "csv"], False),
            default="table",
            show_default=True,
        )
        parameters = [*extras, *map(parameter_for, query.options), form]
        return click.Command(query.name, callback=callback, params=parameters, help=query.help)

    return decorate


def plain_command(query: Query[Any, Any]) -> click.Command:
    """For a query that has no table of its own."""

    def run(context: QueryContext) -> None:
        answer = query(context.results, context.request(query.request_type))
        columns = list(answer.row_type.columns())
        context.show(
            answer,
            lambda rows: show_table(
                [f"~{column}" for column in columns],
                ([_cell(getattr(row, column)) for column in columns] for row in rows),
            ),
        )

    return query_command(query)(run)


def taking(options: Iterable[Option]) -> Callable[[click.Command], click.Command]:
    """Adds a request's options to a command that does not print rows."""

    def decorate(command: click.Command) -> click.Command:
        command.params += map(parameter_for, options)
        return command

    return decorate


def parameter_for(option: Option) -> click.Parameter:
    if option.required:
        return click.Argument([option.name], nargs=-1 if option.repeated else 1, required=True)
    flag, settings = _flag(option), dict[str, Any](help=option.help, multiple=option.repeated)
    if option.type is bool:
        flag += f"/--no-{option.label}" if option.default else ""
        settings["is_flag"] = True
    elif option.choices:
        settings["type"] = click.Choice(option.choices, False)
    elif option.type == Limit:
        settings |= {"type": click.IntRange(1, MOST_ROWS), "metavar": "N"}
    elif option.is_time:
        settings["metavar"] = "TIME"
    if option.repeated:
        settings["help"] += " May be repeated."
    if option.default:
        settings |= {"default": option.default, "show_default": True}
    return click.Option([flag, option.name], **settings)


def _flag(option: Option) -> str:
    return _FLAGS.get(option.name, f"--{option.label.replace('_', '-')}")


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return clock(value)
    if isinstance(value, list | tuple):
        return joined(value)
    return "" if value is None else str(value)
