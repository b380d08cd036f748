"""`moodtide stories`"""

from collections.abc import Sequence

import click

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import COLOURS, excerpt, show_line
from moodtide.cli.tables.words import heading, mix, strongest
from moodtide.queries.catalog.stories import StoriesRequest, StoryRow, stories
from moodtide.terminal import clock, counted, signed

_TEXT_CELLS = 150
_HASHTAGS_SHOWN = 3
_EMOTIONS_SHOWN = 3


@query_command(
    stories,
    click.Option(["--timeline"], is_flag=True, help="Show how each began and when it peaked."),
)
def command(context: QueryContext) -> None:
    answer = stories(context.results, context.request(StoriesRequest))
    title = heading("Stories", answer, context.results)
    context.show(answer, lambda rows: _show_stories(rows, title, context.given["timeline"]))


def _show_stories(rows: Sequence[StoryRow], title: str, timeline: bool) -> None:
    show_line(title, "bold")
    for place, row in enumerate(rows, 1):
        tags = [f"#{tag}#" for tag in row.hashtags]
        show_line()
        show_line(f"{place}. {' '.join(row.words or tags[:1])}", "bold")
        about = [counted(row.documents, "document"), f"peak {clock(row.peak_at)}"]
        if row.polarity is not None:
            about += f"polarity {signed(row.polarity)}", mix(row, _EMOTIONS_SHOWN)
        show_line("  ".join(about), COLOURS.get(next(iter(strongest(row)), ""), "dim"))
        if timeline:
            _show_timeline(row, tags)
        elif tags:
            show_line(" ".join(tags[:_HASHTAGS_SHOWN]), "cyan")
        show_line(excerpt(row.text, _TEXT_CELLS))
        show_line(row.url or row.id, "dim")


def _show_timeline(row: StoryRow, tags: Sequence[str]) -> None:
    events = [
        (row.first_at, f"first seen: {excerpt(row.first_text, _TEXT_CELLS // 3)}"),
        *((at, f"{tag} begins") for at, tag in zip(row.hashtags_began_at, tags, strict=True)),
        (row.peak_at, f"peak: {counted(row.peak_documents, 'document')} in this hour"),
    ]
    # The busiest hour may be the first, and begin before its first post.
    for moment, what in sorted(events, key=lambda event: max(event[0], row.first_at)):
        show_line(f"{clock(moment)}  {what}", "cyan")
