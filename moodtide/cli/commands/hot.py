"""`moodtide hot`"""

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.words import heading, show_words
from moodtide.queries.catalog.hot import HotRequest, hot


@query_command(hot)
def command(context: QueryContext) -> None:
    request = context.request(HotRequest)
    answer = hot(context.results, request)
    what = f"{'Rising' if answer.background_days else 'Top'} {request.what}"
    title = heading(what, answer, context.results)
    context.show(answer, lambda rows: show_words(rows, title, request.unit))
