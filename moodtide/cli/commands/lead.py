"""`moodtide lead`"""

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import show_line
from moodtide.cli.tables.comparison import duration, named, times
from moodtide.queries.catalog.lead import LeadRequest, LeadRow, lead
from streams.core.grid import Grain


def show_lead(context: QueryContext) -> None:
    request = context.request(LeadRequest)
    context.show(lead(context.results, request), lambda rows: _verdict(rows[0], request.grain))


command = query_command(lead)(show_lead)


def _verdict(row: LeadRow, grain: Grain) -> None:
    watch, against = row.watch, row.against
    show_line(f"{watch!r} and {against!r}, {times(row, grain)}, by {named(row.series)}", "bold")
    if row.correlation is None:
        show_line("No clear relation: they have too few buckets in common, or one never moves.")
    elif not row.related:
        show_line(
            f"No clear relation, with either ahead by less than {duration(row.reach, grain)}. "
            f"Their best correlation, {row.correlation:.2f}, is too weak or could be chance."
        )
    else:
        if row.leader:
            follower = against if row.leader == watch else watch
            verdict = f"{row.leader!r} leads {follower!r} by {duration(abs(row.lead or 0), grain)}"
        else:
            verdict = "They move together, and neither leads"
        show_line(f"{verdict} (correlation {row.correlation:.2f}).")
        if row.lead_least != row.lead_most:
            least, most = (
                _ahead(row, getattr(row, key), grain) for key in ("lead_least", "lead_most")
            )
            show_line(f"The lead varies: mostly between {least} and {most}.")


def _ahead(row: LeadRow, buckets: int, grain: Grain) -> str:
    leader = row.watch if buckets > 0 else row.against
    return f"{duration(abs(buckets), grain)} for {leader!r}" if buckets else "none"
