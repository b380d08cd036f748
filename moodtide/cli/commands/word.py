"""`moodtide word`"""

import click

from moodtide.cli.commands.asking import Asked, asking
from moodtide.cli.commands.posts import answer_with_posts
from moodtide.cli.tables.base import show_line
from moodtide.cli.tables.words import show_history, show_words, word_rows
from moodtide.queries.results import RANKING_LIMIT
from moodtide.queries.word_results import HISTORY_COLUMNS, Word
from moodtide.terminal import say
from streams.hotwords.ranking import HotWord

_PARTS = ("history", "companions", "posts")
# In a table of all three parts:
_COMPANIONS = 10
_POSTS = 3


@asking
@click.argument("typed", metavar="WORD")
@click.option(
    "--show",
    type=click.Choice(_PARTS, False),
    help="One part alone. Unless told, a table has all three and other formats the history.",
)
def command(asked: Asked, typed: str, show: str | None) -> None:
    """Show a word's count, rank and emotions over time, the words that come with it, and posts.

    By default it covers 28 days up to the newest document, or 48 of --every 1h or 5m.
    """
    word, limit = Word(asked.results, asked.question, typed), asked.question.limit
    grain = asked.question.every or "1d"
    if show == "posts":
        rows = word.posts(limit or RANKING_LIMIT)
        answer_with_posts(asked, rows)
    elif show == "companions":
        companions = word.companions(limit or RANKING_LIMIT)
        rows = word_rows(companions)
        asked.answer(HotWord._fields, rows, lambda: show_words(companions, _beside(word)))
    else:
        whole = not show and asked.form == "table"
        rows = word.history(None if whole else limit)
        asked.answer(HISTORY_COLUMNS, rows, lambda: show_history(rows, grain, word.spelling))
        if rows and whole:
            show_line()
            show_words(word.companions(limit or _COMPANIONS), _beside(word))
            show_line()
            show_line("The latest posts", "bold")
            answer_with_posts(asked, word.posts(limit or _POSTS))
    if not rows:
        further = "" if asked.question.start else " --from reaches further back."
        say(f"Nothing was found for {word.spelling!r} in this range.{further}")
    asked.warn_of_gaps()


def _beside(word: Word) -> str:
    return f"Words that come with {word.spelling}"
