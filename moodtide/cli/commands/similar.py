"""`moodtide similar`"""

from dataclasses import replace
from itertools import permutations

import click

from moodtide.cli.commands.asking import Asked, asking
from moodtide.cli.tables.similar import show_lead, show_likenesses
from moodtide.queries.caveats import likeness_warnings
from moodtide.queries.similar_results import CLOSE, LEAD_COLUMNS, MATCH_COLUMNS, lead, similar
from moodtide.terminal import say, warn
from schemas.errors import InputError
from schemas.settings.watches import ALL
from streams.core.grid import Span
from streams.emotion.similarity.normalized import SERIES


@asking
@click.option(
    "--series",
    type=click.Choice(SERIES, False),
    multiple=True,
    help="What to compare, in place of the five emotions. May be repeated.",
)
@click.option("--in", "other", metavar="WATCH", help="Search this watch's history instead.")
@click.option("--against", metavar="WATCH", help="Say whether this watch or --watch moves first.")
def command(asked: Asked, series: tuple[str, ...], other: str | None, against: str | None) -> None:
    """Find the episodes most like a range: by default, like the watch's latest episode.

    A distance of 0 is the same course, and 1 is no closer than a flat line. With --against, it
    compares two watches over the range instead, or over all the time that they share.
    """
    if other is not None and against is not None:
        raise InputError("--in searches a watch and --against compares with one. Give one of them.")
    if against is None:
        _search(asked, series, other)
    else:
        _compare(asked, series, against)


def _search(asked: Asked, series: tuple[str, ...], other: str | None) -> None:
    if not (found := similar(asked.results, asked.question, series, other)):
        asked.answer(MATCH_COLUMNS, [], lambda: None)
        _explain_nothing(asked, other)
        return
    grain, moment = asked.question.grain, asked.results.moment
    asked.answer(MATCH_COLUMNS, found.matches, lambda: show_likenesses(found, grain, moment))
    if asked.form != "table" and not (asked.question.start and asked.question.end):
        say(f"The target is {found.target['start']} to {found.target['end']}.")
    for warning in likeness_warnings(found):
        warn(warning)
    if not found.matches:
        say("Nothing outside the target is more like it than a flat line is.")
    elif found.matches[0]["distance"] > CLOSE:
        say(f"None is close, which takes a distance of {CLOSE} or less.")
    _warn_of_gaps(asked, other, found.searched)


def _compare(asked: Asked, series: tuple[str, ...], against: str) -> None:
    if not (row := lead(asked.results, asked.question, against, series)):
        asked.answer(LEAD_COLUMNS, [], lambda: None)
        _explain_nothing(asked, against)
        return
    asked.answer(LEAD_COLUMNS, [row], lambda: show_lead(row, asked.question.grain))
    if row["related"] and (nested := _nested(asked, against)):
        warn(f"{nested[0]!r} lies within {nested[1]!r}, and that alone makes them move together.")
    _warn_of_gaps(asked, against, (int(row["start"].timestamp()), int(row["end"].timestamp())))


def _nested(asked: Asked, other: str) -> tuple[str, str] | None:
    """The inner watch and the outer, if one holds all of the other's documents."""
    watches = asked.results.generation.recipe.watches
    around = {watch.name: {ALL, *(outer.name for outer in watch.line)} for watch in watches}
    pairs = permutations([asked.question.selection.watch, other], 2)
    return next(((inner, outer) for inner, outer in pairs if outer in around.get(inner, ())), None)


def _explain_nothing(asked: Asked, other: str | None) -> None:
    each = _each_watch(asked, other)
    empty = [one for one in each if not asked.results.extent(one.question.selection)]
    for one in empty or each:
        say(one.nothing_found())
    _warn_of_gaps(asked, other, None)


def _warn_of_gaps(asked: Asked, other: str | None, span: Span | None) -> None:
    """Once only, where both watches draw on the same sources."""
    sources = {watch.name: watch.sources for watch in asked.results.generation.recipe.watches}
    each = {sources.get(one.question.selection.watch, ()): one for one in _each_watch(asked, other)}
    for one in [each[()]] if () in each else each.values():
        one.warn_of_gaps(span)


def _each_watch(asked: Asked, other: str | None) -> list[Asked]:
    question = asked.question
    if other is None or other == question.selection.watch:
        return [asked]
    selection = replace(question.selection, watch=other)
    return [asked, replace(asked, question=replace(question, selection=selection))]
