"""A short account of one watch, from the same queries as the commands."""

from moodtide.cli.tables.base import show_line
from moodtide.cli.tables.episodes import show_episode
from moodtide.cli.tables.results import show_sparklines
from moodtide.cli.tables.status import show_nodes
from moodtide.queries.emotion_results import explain
from moodtide.queries.results import Question, Results
from streams.core.grid import Grid
from streams.events.phases import PHASES
from streams.store.health import read_health
from streams.text.words import segmenter_for
from streams.watches.selection import Selection


def show_tour(results: Results, watch: str) -> None:
    question = Question(Selection(watch))
    if health := read_health(results.catalogue.database):
        show_line()
        show_nodes(health.nodes)
    if trend := results.trend(question):
        show_line()
        show_line(f"The watch {watch!r}", "bold")
        show_sparklines(trend, Grid(question.grain, results.generation.recipe.zone))
    if episodes := results.episodes(question):
        strongest = max(episodes, key=lambda one: sum(turn.significance for _, turn in one.turns))
        show_line()
        show_line("Its strongest episode", "bold")
        segmenter = segmenter_for(results.generation.recipe.vocabulary)
        for row in explain(results, question, [strongest]):
            briefly = {phase: row[phase] | {"posts": row[phase]["posts"][:1]} for phase in PHASES}
            show_episode(row | briefly, question.grain, segmenter)
