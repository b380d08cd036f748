"""`moodtide posts`"""

import click

from moodtide.cli.commands.features import show_features
from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.posts import show_posts
from moodtide.queries.catalog.posts import PostsRequest, posts


@query_command(
    posts,
    click.Option(
        ["--features"],
        is_flag=True,
        help="List the cues most typical of each emotion instead: 10 of each unless told.",
    ),
)
def command(context: QueryContext) -> None:
    if context.given["features"]:
        show_features(context)
        return
    answer = posts(context.results, context.request(PostsRequest))
    context.show(answer, lambda rows: show_posts(rows, context.results.segmenter))
