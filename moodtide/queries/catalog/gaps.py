"""List where a source may have missed documents.

A gap that still lasts has no end. A limit keeps the latest.
"""

from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from schemas.messages.health import Gap


class GapRow(Row, frozen=True, kw_only=True):
    source: str
    starts_at: Moment
    ends_at: Moment | None
    reason: str


@query(Request, GapRow, without=("event",))
def gaps(results: Results, request: Request) -> Answer[GapRow]:
    found = results.gaps(request)[-(request.limit or 0) :]
    return Answer(
        GapRow,
        [gap_row(results, gap) for gap in found],
        watches=(),  # the rows are themselves the warning
        notes=lambda rows: [] if rows else ["No source has a gap here."],
    )


def gap_row(results: Results, gap: Gap) -> GapRow:
    return GapRow(
        source=gap.source,
        starts_at=results.moment(gap.starts_at),
        ends_at=results.moment_if_any(gap.ends_at),
        reason=gap.reason,
    )
