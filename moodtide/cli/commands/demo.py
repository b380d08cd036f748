"""`moodtide demo`"""

import os
import shlex
import shutil
import sys
import webbrowser
from pathlib import Path
from threading import Thread

import click

from moodtide.cli.commands.episodes import show_episode
from moodtide.cli.commands.status import show_nodes
from moodtide.cli.commands.trend import show_sparklines
from moodtide.cli.tables.base import show_line
from moodtide.demo.running import run_demo
from moodtide.demo.settings import WATCH
from moodtide.queries.catalog.episodes import ExplanationRequest, episodes_of, explanation
from moodtide.queries.catalog.trend import trend
from moodtide.queries.request import Request
from moodtide.queries.results import Live, Results
from moodtide.runtime.standalone import Roles
from moodtide.terminal import say
from moodtide.web.serving import serving_if_possible


@click.command()
@click.option(
    "--live/--no-live",
    default=None,
    help="Go on crawling, and serve the page, until Ctrl-C.  [default: live in a terminal]",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.pass_obj
def command(folder: Path | None, live: bool | None, no_browser: bool) -> None:
    """Crawl a practice site on this machine through the whole system, and show the results.

    All on the site is invented. The demo keeps its data in ./moodtide-demo, afresh each time.
    """

    def show(roles: Roles, results: Results) -> None:
        show_tour(results, WATCH)
        _say_how_to_ask(results.project.folder)
        if sys.stdout.isatty() if live is None else live:
            _serve(roles, browse=not no_browser and _has_a_desktop())

    run_demo(folder or Path(), show)


def _serve(roles: Roles, browse: bool) -> None:
    project = roles.pipeline.project
    roles.start_scheduler(quiet=True)
    say("New posts keep coming. Ctrl-C stops the demo, and its results stay.")
    with serving_if_possible(Live(project, roles.pipeline.catalogue), project.settings.web) as url:
        if url:
            page = str(url.with_query(watch=WATCH))
            say(f"The page is at {page}", "bold")
            if browse:  # some browsers return only when they are closed
                Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        roles.supervise()


def _has_a_desktop() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    shown = sys.platform == "darwin" or any(
        map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )
    return shown and os.isatty(0) and sys.stdout.isatty()


def _say_how_to_ask(folder: Path) -> None:
    script = Path(sys.executable).with_name("moodtide")
    program = "moodtide" if shutil.which("moodtide") else _short(script)
    say("Ask it yourself:")
    for question in ("trend", "turns", "hot --rising", "posts --kind news"):
        say(f"  {program} -C {_short(folder)} {question} --watch {WATCH}")
    say(f"  {program} -C {_short(folder)} status")
    say("Once the demo has ended, this serves its page:")
    say(f"  {program} -C {_short(folder)} web")


def _short(path: Path) -> str:
    return shlex.quote(min(str(path), os.path.relpath(path), key=len))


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
