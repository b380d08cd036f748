"""`moodtide event`"""

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.events import show_event
from moodtide.queries.catalog.event import EventRequest, event
from moodtide.terminal import say


@query_command(event)
def command(context: QueryContext) -> None:
    results, request = context.results, context.request(EventRequest)
    (row,) = context.show(
        event(results, request),
        lambda rows: show_event(rows[0], results.segmenter, request.viewpoints),
    )
    if context.form == "table":
        say(f"`moodtide posts --event {row.id}` lists its posts.")
