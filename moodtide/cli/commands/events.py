"""`moodtide events`"""

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.events import MOST_SUMMARISED, show_events
from moodtide.queries.catalog.events import EventsRequest, events
from moodtide.terminal import counted, say


@query_command(events)
def command(context: QueryContext) -> None:
    rows = context.show(events(context.results, context.request(EventsRequest)), show_events)
    if context.form == "table" and len(rows) > MOST_SUMMARISED:
        say(
            f"{counted(len(rows), 'event')}. `--order size --limit 10` sums up the largest, and "
            "`moodtide event ID` tells one in full."
        )
