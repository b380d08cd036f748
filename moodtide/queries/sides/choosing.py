"""Reads the sides of a comparison from what a person typed."""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple
from zoneinfo import ZoneInfo

from msgspec import Meta

from moodtide.queries.request import Request, typed_time
from moodtide.queries.results import Results
from moodtide.queries.types import InLanguage
from schemas.errors import InputError
from schemas.settings.watches import ALL
from streams.core.grid import Grid, Span
from streams.watches.search import unsaved_watch
from streams.watches.selection import Selection

MOST_SIDES = 6
By = Literal["watch", "phrase", "platform", "region", "period"]


class CompareRequest(Request, frozen=True, kw_only=True):
    sides: Annotated[tuple[str, ...], Meta(description="Two to six things to compare.")]
    by: Annotated[By, Meta(description="What the sides are.")] = "watch"
    language: InLanguage = "zh"


class Chosen(NamedTuple):
    name: str
    selection: Selection
    span: Span


def chosen_sides(results: Results, request: CompareRequest) -> list[Chosen]:
    by, count = request.by, len(request.sides)
    if not 2 <= count <= MOST_SIDES:
        raise InputError(f"A comparison has two to six sides, and this one has {count}.")
    filtered = {
        "watch": request.watch != ALL and "--watch",
        "platform": request.platform and "--platform",
        "region": request.region and "--region",
        "period": request.given_span and "--from and --to",
    }
    if option := filtered.get(by):
        raise InputError(f"Each side is a {by} already, so leave out {option}.")
    sides = [_side(request, typed, results.zone) for typed in request.sides]
    for at, side in enumerate(sides):
        try:
            results.check(side.selection)
        except InputError as error:
            hint = " For sides of another sort, give --by." if by == "watch" else ""
            raise InputError(f"{error}{hint}") from None
        if any(side[1:] == earlier[1:] for earlier in sides[:at]):
            raise InputError(f"The {by} {side.name!r} is given twice.")
    return sides


def _side(request: CompareRequest, typed: str, zone: ZoneInfo) -> Chosen:
    whole, span = request.selection, request.span
    match request.by:
        case "watch":
            return Chosen(typed, replace(whole, watch=typed), span)
        case "phrase":
            phrases = whole.phrases + unsaved_watch((typed,), (), ())
            return Chosen(typed, replace(whole, phrases=phrases), span)
        case "platform":
            selection = Request.like(request, platform=(typed,)).selection
            return Chosen(selection.platforms[0], selection, span)
        case "region":
            selection = Request.like(request, region=(typed,)).selection
            return Chosen(selection.regions[0], selection, span)
        case "period":
            return Chosen(typed, whole, _period(typed, zone))


def _period(typed: str, zone: ZoneInfo) -> Span:
    start, *rest = (typed_time("period", part, zone) or 0 for part in typed.split(".."))
    days = Grid("1d", zone)
    if not rest and start == (day := days.span(days.number(start)))[0]:
        return day
    if len(rest) == 1 and start < rest[0]:
        return start, rest[0]
    raise InputError(
        f"period: {typed!r} is neither a day nor a range. Write it like 2026-08-19, or like "
        "2026-08-12..2026-08-19, whose end is later than its start and is not included."
    )
