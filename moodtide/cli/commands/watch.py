"""`moodtide watch`"""

from collections.abc import Callable, Iterator
from pathlib import Path
from shlex import quote
from typing import Any

import click
from msgspec.structs import asdict

from moodtide.actions.watching import add_watch, apply_watches, edit_watch, remove_watch
from moodtide.cli.output import write_csv, write_json_lines
from moodtide.cli.tables.base import show_table
from moodtide.project import ProjectFolder
from moodtide.queries.watches import WatchRow, list_watches, unknown_sources
from moodtide.terminal import clock, counted, say, warn
from schemas.settings.watches import KINDS

Callback = Callable[..., None]

_LISTS = {
    "any": ("--any", "PHRASE", "A document must hold one of these."),
    "all": ("--all", "PHRASE", "It must hold all of these."),
    "none": ("--none", "PHRASE", "It must hold none of these."),
    "sources": ("--source", "NAME", "It must come from one of these sources or imports."),
}
_KEYS = (*_LISTS, "kind", "within", "whole_words", "own_text")
_no_wait = click.option("--no-wait", is_flag=True, help="Leave the history to a worker.")


class _Defining(click.Command):
    """Lets one option take several values, as in `--any 手机 iPhone`, which click does not."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flags = {flag for flag, _, _ in _LISTS.values()}
        spelt_out, listing = list[str](), ""
        for word in args:
            if spelt_out[-1:] == [listing]:
                spelt_out.append(word)
            elif word.startswith("-"):
                listing = word if word in flags else ""
                spelt_out.append(word)
            else:
                spelt_out += [listing, word] if listing else [word]
        return super().parse_args(ctx, spelt_out)


def _conditions(callback: Callback) -> Callback:
    options = [
        *(
            click.option(flag, key, metavar=f"{metavar}...", multiple=True, help=text)
            for key, (flag, metavar, text) in _LISTS.items()
        ),
        click.option("--kind", type=click.Choice(KINDS, False), help="Only this kind."),
        click.option("--within", metavar="WATCH", help="Only the documents of this watch."),
        click.option("--whole-words", is_flag=True, help="Do not find 小米 in 小米粥."),
        click.option("--own-text", is_flag=True, help="Take no comment just for its post."),
    ]
    for option in reversed(options):
        callback = option(callback)
    return callback


@click.group()
def command() -> None:
    """Add, edit, remove and list watches. A change needs no replay.

    It is written to moodtide.toml, and the command returns when the history is filled in.
    """


@command.command(cls=_Defining)
@click.argument("name")
@_conditions
@_no_wait
@click.pass_obj
def add(folder: Path | None, /, name: str, no_wait: bool, **values: Any) -> None:
    """Add a watch, as in: moodtide watch add phones --any 手机 iPhone --none 抽奖"""
    if not any(values[key] for key in (*_LISTS, "kind")):
        raise click.UsageError(f"Say what to match, such as --any {quote(name)}.")
    project = ProjectFolder.open(folder)
    name = add_watch(project, name, {key: values[key] for key in _KEYS})
    _finish(project, name, not no_wait, "Added")


@command.command(cls=_Defining)
@click.argument("name")
@_conditions
@click.option(
    "--clear",
    multiple=True,
    type=click.Choice([key.replace("_", "-") for key in _KEYS]),
    help="Drop this condition.",
)
@_no_wait
@click.pass_obj
def edit(
    folder: Path | None, /, name: str, clear: tuple[str, ...], no_wait: bool, **values: Any
) -> None:
    """Change a watch. Each option that you give replaces that whole list, and the others stay."""
    changes = {key.replace("-", "_"): None for key in clear}
    changes |= {key: values[key] for key in _KEYS if values[key]}
    if not changes:
        raise click.UsageError("Say what to change, such as --any PHRASE or --clear none.")
    project = ProjectFolder.open(folder)
    _finish(project, edit_watch(project, name, changes), not no_wait, "Changed")


@command.command()
@click.argument("name")
@_no_wait
@click.pass_obj
def remove(folder: Path | None, name: str, no_wait: bool) -> None:
    """Remove a watch and its results. Its documents stay."""
    project = ProjectFolder.open(folder)
    name = remove_watch(project, name)
    apply_watches(project, name, not no_wait)
    say(f"Removed the watch {name!r}.")


@command.command()
@click.pass_obj
def apply(folder: Path | None) -> None:
    """Apply what moodtide.toml says, and finish any history that is still filling in."""
    stored = apply_watches(ProjectFolder.open(folder))
    say("The watches are up to date." if stored else "Nothing is stored yet to apply them to.")


@command.command("list")
@click.option(
    "--format", "form", type=click.Choice(["table", "jsonl", "csv"], False), default="table"
)
@click.pass_obj
def list_(folder: Path | None, form: str) -> None:
    """List the watches, their documents, and how far each has filled in its history."""
    rows = list_watches(ProjectFolder.open(folder))
    if form == "jsonl":
        write_json_lines(rows)
    elif form == "csv":
        write_csv(list(WatchRow.columns()), map(asdict, rows))
    elif rows:
        show_table(["watch", ">documents", "history", "~conditions"], map(_cells, rows))
    if not rows:
        say("There is no watch but 'all'. `moodtide watch add NAME --any PHRASE` adds one.")
    elif any(row.state == "waiting" for row in rows):
        say("The next `moodtide run`, `import` or `watch apply` applies those that are waiting.")


def _finish(project: ProjectFolder, name: str, wait: bool, verb: str) -> None:
    if not apply_watches(project, name, wait):
        say(f"{verb} the watch {name!r}. It applies to whatever you import or crawl.")
    elif not wait:
        say(f"{verb} the watch {name!r}. `moodtide watch list` shows how far its history has got.")
    else:
        project = project.read_again()
        for row in (row for row in list_watches(project) if row.name == name):
            say(f"{verb} the watch {name!r}. It holds {counted(row.documents or 0, 'document')}.")
            for warning in unknown_sources(project, row):
                warn(warning)


def _cells(row: WatchRow) -> list[str]:
    history = f"filling, back to {clock(row.filled_from, '1d')}" if row.filled_from else row.state
    documents = "" if row.documents is None else f"{row.documents:,}"
    return [row.name, documents, history, "; ".join(_described(row))]


def _described(row: WatchRow) -> Iterator[str]:
    for key in _KEYS:
        if value := getattr(row, key):
            words = ", ".join(value) if key in _LISTS else value
            yield key.replace("_", " ") if value is True else f"{key}: {words}"
