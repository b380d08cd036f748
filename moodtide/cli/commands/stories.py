"""`moodtide stories`"""

import click

from moodtide.cli.commands.asking import Asked, asking
from moodtide.cli.tables.words import show_stories
from moodtide.queries.caveats import story_warnings
from moodtide.queries.story_rows import STORY_COLUMNS
from moodtide.queries.word_results import stories
from moodtide.terminal import say, warn


@asking
@click.option("--timeline", is_flag=True, help="Show how each began and when it peaked.")
def command(asked: Asked, timeline: bool) -> None:
    """List the events of a range: by default, the 24 hours up to the newest document.

    A story gathers rising words and hashtags that occur in the same documents. --every sets
    the range's length, unless both its ends are given.
    """
    found, rows = stories(asked.results, asked.question) or (None, [])
    if not (found and found.documents):
        asked.answer(STORY_COLUMNS, [], lambda: None)
        say(asked.nothing_found())
        asked.warn_of_gaps()
        return
    for warning in story_warnings(found):
        warn(warning)
    title = asked.heading("Stories", found.span, found.documents, found.background_days)
    asked.answer(STORY_COLUMNS, rows, lambda: show_stories(rows, title, timeline))
    if not rows:
        say("No words rise together in these documents.")
    asked.warn_of_gaps(found.span)
