"""`moodtide posts`"""

from dataclasses import replace

import click

from moodtide.cli.commands.asking import Asked, asking
from moodtide.cli.tables.evidence import show_cued_posts, show_features
from moodtide.queries.emotion_results import (
    CUED_POST_COLUMNS,
    FEATURE_COLUMNS,
    NONE_SCORED,
    ORDERS,
    Order,
    features,
    posts,
)
from moodtide.queries.results import Row
from moodtide.terminal import counted, say
from streams.core.labels import EMOTIONS
from streams.text.words import segmenter_for
from streams.watches.search import patterns_of


@asking
@click.option(
    "--order",
    type=click.Choice(ORDERS, False),
    default="newest",
    show_default=True,
    help="By salience, an author and a group of copies each have one place.",
)
@click.option("--emotion", type=click.Choice(EMOTIONS, False), help="Only posts of this emotion.")
@click.option(
    "--search",
    metavar="TEXT",
    help="Only posts that hold every word of TEXT, in any script, width or case, as a watch would.",
)
@click.option(
    "--features",
    "of_features",
    is_flag=True,
    help="List the cues most typical of each emotion instead: 10 of each unless told.",
)
def command(
    asked: Asked, order: Order, emotion: str | None, search: str | None, of_features: bool
) -> None:
    """List documents, with the words that moved each one's score: 20 unless told."""
    selection = replace(asked.question.selection, emotion=emotion or "", search=patterns_of(search))
    question = replace(asked.question, selection=selection)
    asked = replace(asked, question=question)
    if of_features:
        rows = features(asked.results, question)
        asked.answer(FEATURE_COLUMNS, rows, lambda: show_features(rows))
    else:
        rows = posts(asked.results, question, order)
        answer_with_posts(asked, rows)
    if not rows:
        say(_why_none(asked))
    asked.warn_of_gaps()


def _why_none(asked: Asked) -> str:
    results, question = asked.results, replace(asked.question, limit=1)
    emotion = question.selection.emotion
    of_any = replace(question, selection=replace(question.selection, emotion=""))
    if not results.posts(of_any):
        return replace(asked, question=of_any).nothing_found()
    if not posts(results, of_any, "salience"):
        return NONE_SCORED
    if not results.posts(question):
        return f"No document here is labelled {emotion}."
    return "No two posts of one emotion share a cue in this range."


def answer_with_posts(asked: Asked, rows: list[Row]) -> None:
    segmenter = segmenter_for(asked.results.generation.recipe.vocabulary)
    asked.answer(CUED_POST_COLUMNS, rows, lambda: show_cued_posts(rows, segmenter))
    if unread := sum(row["cues"] is None for row in rows):
        say(f"Cues were not looked for in the last {counted(unread, 'scored post')} of so many.")
