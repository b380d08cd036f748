"""What to know before trusting an answer: missing data must never read as a quiet day."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.terminal import clock, counted
from schemas.settings.watches import ALL
from streams.core.grid import Span
from streams.store.lost_pages import count_lost_pages
from streams.watches.selection import Selection

NONE_SCORED = "No document here is scored, since none has words of its own in Chinese."
_GAPS_SHOWN = 5


def coverage_warnings(
    results: Results, request: Request, watches: Sequence[str], span: Span | None
) -> list[str]:
    """`span` is the range that was answered, where the request left it open."""
    start, end = span or (request.start, request.end)
    each = (Request.like(request, watch=watch, start=start, end=end) for watch in watches)
    found = [warning for one in each for warning in _missing(results, one)]
    return list(dict.fromkeys(found))


def _missing(results: Results, request: Request) -> Iterator[str]:
    if notice := results.backlog_notice():
        yield notice
    if notice := loss_notice(results, request.start or 0):
        yield notice
    yield from filling_notices(results, request.watch, request.start or 0)
    gaps = results.gaps(request)
    for gap in gaps[-_GAPS_SHOWN:]:
        start = clock(results.moment(gap.starts_at))
        end = clock(results.moment(gap.ends_at)) if gap.ends_at else "now"
        yield f"Gap in {gap.source} from {start} to {end}: {gap.reason}"
    if len(gaps) > _GAPS_SHOWN:
        yield f"{counted(len(gaps) - _GAPS_SHOWN, 'earlier gap')}: see `moodtide status`."
    if dead := results.dead_letters(request):
        yield f"Not counted: {counted(dead, 'dead letter')}. `moodtide status` has the reasons."


def filling_notices(results: Results, only: str | None = None, since: int = 0) -> Iterator[str]:
    """Of every watch whose history is still filling in, or `only` of one."""
    for name, reached in results.filling().items() if only != ALL else ():
        if only not in (None, name) or (reached and reached.timestamp() <= since):
            continue
        lacking = f"results before {clock(reached, '1d')}" if reached else "all its results"
        yield (
            f"The watch {name!r} is still filling in its history, so {lacking} are missing or "
            "out of date. A running worker finishes this, and so does `moodtide watch apply`."
        )


def loss_notice(results: Results, since: int = 0) -> str:
    """A lost page may have been any source's, with posts of any time before it. Empty if none."""
    if lost := count_lost_pages(results.catalogue.database, since):
        return (
            f"Not counted: {counted(lost, 'page')} that Kafka's retention deleted before any "
            "worker read them."
        )
    return ""


def nothing_found(results: Results, selection: Selection) -> str:
    """It does not look for phrases again, which would read all of the history."""
    if selection.phrases or selection.search:
        without = replace(selection, phrases=(), search=())
        if not (stored := results.extent(without)):
            return nothing_found(results, without)
        return f"No document here matches. {_reach(results, without, stored)}"
    if not (stored := results.extent(selection)):
        return f"The {_whose(selection)} has no dated document yet."
    return f"No document fits. {_reach(results, selection, stored)}"


def _reach(results: Results, selection: Selection, stored: Span) -> str:
    first, last = (clock(results.moment(time)) for time in stored)
    return f"Those of the {_whose(selection)} run from {first} to {last}."


def _whose(selection: Selection) -> str:
    filtered = selection != Selection(selection.watch)
    return f"watch {selection.watch!r}{' with these filters' if filtered else ''}"
