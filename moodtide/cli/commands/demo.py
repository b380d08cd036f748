"""`moodtide demo`"""

import os
import shlex
import shutil
import sys
from pathlib import Path

import click

from moodtide.cli.commands.status import show_nodes
from moodtide.cli.commands.trend import show_sparklines
from moodtide.cli.tables.base import show_line
from moodtide.demo.running import run_demo
from moodtide.demo.settings import WATCH
from moodtide.queries.catalog.event import EventRequest, FullEventRow, event
from moodtide.queries.catalog.events import EventsRequest, events
from moodtide.queries.catalog.trend import trend
from moodtide.queries.request import Request
from moodtide.queries.results import Live, Results
from moodtide.queries.warming import warm_up_soon
from moodtide.runtime.standalone import Roles
from moodtide.terminal import percent, say
from moodtide.web.serving import announce, serving_if_possible
from moodtide.web.signing_in import link_to, open_in_browser, with_key

_VIEWPOINTS_SHOWN = 3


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
            _serve(roles, browse=not no_browser)

    run_demo(folder or Path(), show)


def _serve(roles: Roles, browse: bool) -> None:
    project = roles.pipeline.project
    say("New posts keep coming. Ctrl-C stops the demo, and its results stay.")
    web, key = with_key(project.settings.web)
    live = Live(project, roles.pipeline.catalogue)
    with roles.following(quiet=True), serving_if_possible(live, web) as url:
        if url:
            page = url.with_query(screen="today", watch=WATCH)
            announce(project.settings, page, key)
            warm_up_soon(live)
            if browse:
                open_in_browser(project, link_to(page, key))
        roles.follow()


def _say_how_to_ask(folder: Path) -> None:
    script = Path(sys.executable).with_name("moodtide")
    program = "moodtide" if shutil.which("moodtide") else _short(script)
    say("Ask it yourself:")
    for question in ("events --language en", "viewpoints", "trend", "turns --explain"):
        say(f"  {program} -C {_short(folder)} {question} --watch {WATCH}")
    say(f"  {program} -C {_short(folder)} status")
    say("Once the demo has ended, this serves its page:")
    say(f"  {program} -C {_short(folder)} web")


def _short(path: Path) -> str:
    return shlex.quote(min(str(path), os.path.relpath(path), key=len))


def show_tour(results: Results, watch: str) -> None:
    for largest in events(results, EventsRequest(watch=watch, order="size", limit=1)).rows:
        (told,) = event(results, EventRequest(id=largest.id, language="en")).rows
        _show_what_happened(told)
    request = Request(watch=watch)
    if buckets := list(trend(results, request).buckets):
        show_line()
        show_line(f"The watch {watch!r}", "bold")
        show_sparklines(results, request, buckets)
    if health := results.crawl_health():
        show_line()
        show_nodes(health.nodes)
    show_line()


def _show_what_happened(row: FullEventRow) -> None:
    show_line()
    show_line(f"What happened: {row.headline}", "bold reverse")
    show_line(row.summary)
    for verb, asks in (("say", False), ("ask", True)):
        if some := [one for one in row.viewpoints if one.asks == asks][:_VIEWPOINTS_SHOWN]:
            labels = ", ".join(f"“{one.label}” ({percent(one.share)})" for one in some)
            show_line(f"People {verb} {labels}.", "bold")
    show_line(f"`moodtide event {row.id}` tells it in full.", "dim")
