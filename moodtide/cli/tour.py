"""A short account of one watch, from the same queries as the commands."""

from moodtide.cli.commands.episodes import show_episode
from moodtide.cli.commands.status import show_nodes
from moodtide.cli.commands.trend import show_sparklines
from moodtide.cli.tables.base import show_line
from moodtide.queries.catalog.episodes import ExplanationRequest, episodes_of, explanation
from moodtide.queries.catalog.trend import trend
from moodtide.queries.request import Request
from moodtide.queries.results import Results


def show_tour(results: Results, watch: str) -> None:
    request = Request(watch=watch)
    if health := results.crawl_health():
        show_line()
        show_nodes(health.nodes)
    if buckets := list(trend(results, request).rows):
        show_line()
        show_line(f"The watch {watch!r}", "bold")
        show_sparklines(buckets, results.grid(request))
    if episodes := episodes_of(results, request):
        strongest = max(episodes, key=lambda one: sum(turn.significance for _, turn in one.turns))
        show_line()
        show_line("Its strongest episode", "bold")
        for row in explanation(results, ExplanationRequest(watch=watch, episodes=[strongest])).rows:
            show_episode(row, request.grain, results.segmenter, most_posts=1)
