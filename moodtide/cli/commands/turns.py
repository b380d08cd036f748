"""`moodtide turns`"""

from dataclasses import replace
from itertools import chain

import click

from moodtide.cli.commands.asking import Asked, asking
from moodtide.cli.tables.episodes import show_episode, show_turns_by_episode
from moodtide.queries.emotion_results import EPISODE_TURN_COLUMNS, NONE_SCORED, explain, turns
from moodtide.queries.episode_rows import EPISODE_COLUMNS, flat_rows
from moodtide.terminal import counted, say
from streams.emotion.series.contrast import FEWEST_DOCUMENTS
from streams.text.words import segmenter_for


@asking
@click.option(
    "--explain",
    "explaining",
    is_flag=True,
    help="Group them into episodes, with the words and posts before, during and after each.",
)
def command(asked: Asked, explaining: bool) -> None:
    """List where polarity, an emotion or volume stood out from the buckets before it.

    Buckets are hours unless told. A turning point is provisional until enough later ones exist.
    """
    if not (_explain if explaining else _list)(asked):
        say(_why_none(asked))
    asked.warn_of_gaps()


def _why_none(asked: Asked) -> str:
    grain = asked.question.grain
    if not (trend := asked.results.trend(replace(asked.question, limit=None))):
        return asked.nothing_found()
    documents = sum(row["documents"] for row in trend)
    told = [f"No turning point by {grain} among {counted(documents, 'document')}."]
    if not any(row["scored"] for row in trend):
        told.append(f"{NONE_SCORED} Only volume can turn.")
    if documents < FEWEST_DOCUMENTS * len(trend):
        told.append(
            f"A turn needs {FEWEST_DOCUMENTS} documents around it and as many before it, "
            "so a watch's first burst is none."
        )
        if grain != "1d":
            told.append("A longer --every may show more.")
    return " ".join(told)


def _list(asked: Asked) -> int:
    rows = turns(asked.results, asked.question)
    grain = asked.question.grain
    asked.answer(EPISODE_TURN_COLUMNS, rows, lambda: show_turns_by_episode(rows, grain))
    return len(rows)


def _explain(asked: Asked) -> int:
    episodes = asked.results.episodes(asked.question)
    rows = explain(asked.results, asked.question, episodes)

    def table() -> None:
        segmenter = segmenter_for(asked.results.generation.recipe.vocabulary)
        for row in rows:
            show_episode(row, asked.question.grain, segmenter)

    flat = chain.from_iterable(map(flat_rows, rows))
    asked.answer(EPISODE_COLUMNS, flat if asked.form == "csv" else rows, table)
    return len(episodes)
