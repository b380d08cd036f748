"""`moodtide viewpoints`"""

from collections.abc import Sequence

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import show_line
from moodtide.cli.tables.posts import show_posts
from moodtide.cli.tables.viewpoints import show_viewpoint
from moodtide.queries.catalog.posts import PostRow
from moodtide.queries.catalog.viewpoints import ViewpointRow, ViewpointsRequest, viewpoints
from moodtide.terminal import clock, counted, percent


@query_command(viewpoints)
def command(context: QueryContext) -> None:
    def show(rows: Sequence[ViewpointRow | PostRow]) -> None:
        if posts := [row for row in rows if isinstance(row, PostRow)]:
            show_posts(posts, results.segmenter)
            return
        start, end = (clock(results.moment(time)) for time in answer.span or (0, 0))
        show_line(f"Viewpoints, {start} to {end}: {counted(answer.voices, 'voice')}", "bold")
        for row in rows:
            if isinstance(row, ViewpointRow):
                show_viewpoint(row)
        show_line()
        share, voices = percent(answer.left_over / answer.voices), answer.left_over
        show_line(f"Left over: {share}, {counted(voices, 'voice')} that fit no viewpoint")
        show_line("--posts N lists the posts behind one, and --posts 0 those left over.", "dim")

    results = context.results
    answer = viewpoints(results, context.request(ViewpointsRequest))
    context.show(answer, show)
