"""`moodtide hot`"""

import click

from moodtide.cli.commands.asking import Asked, asking
from moodtide.cli.tables.words import show_words
from moodtide.queries.rankings import NAMES, Names, Ranking
from moodtide.terminal import say, warn
from streams.hotwords.ranking import HotWord


@asking
@click.option("--rising", is_flag=True, help="Rank by the rise over the 28 days before.")
@click.option("--hashtags", is_flag=True, help="Rank hashtags in place of words.")
@click.option("--only", type=click.Choice(NAMES, False), help="Rank only the names of these.")
def command(asked: Asked, rising: bool, hashtags: bool, only: Names | None) -> None:
    """Rank the words of a range: by default, the 24 hours up to the newest document.

    --every sets the range's length, unless both its ends are given.
    """
    found = Ranking.of(asked.results, asked.question, rising, hashtags, only)
    if not (found.span and found.documents):
        asked.answer(HotWord._fields, [], lambda: None)
        say(asked.nothing_found())
        asked.warn_of_gaps()
        return
    for warning in found.warnings:
        warn(warning)
    rising, what = bool(found.background_days), found.what
    name = f"{'Rising' if rising else 'Top'} {what}"
    title = asked.heading(name, found.span, found.documents, found.background_days)
    asked.answer(HotWord._fields, found.rows, lambda: show_words(found.words, title, found.unit))
    if not found.words:
        say(f"No {what} have risen." if rising else f"These documents have no {what} to rank.")
    asked.warn_of_gaps(found.span)
