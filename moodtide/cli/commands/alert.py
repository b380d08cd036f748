"""`moodtide alert`"""

import logging
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path
from threading import Event

import click
from prometheus_client import Gauge

from moodtide.actions.alert_routes import find_route
from moodtide.alerts.briefing import Audience
from moodtide.alerts.courier import delivering, describe
from moodtide.alerts.evaluator import Evaluator
from moodtide.alerts.on_request import brief_now, send_now, send_test
from moodtide.alerts.outbox import FILE_NAME, Outbox
from moodtide.alerts.routing import check_routes
from moodtide.alerts.sending import Sender
from moodtide.alerts.vendors import Failure
from moodtide.project import FollowedProject, ProjectFolder
from moodtide.queries.results import Live, Results
from moodtide.runtime.following import duties
from moodtide.runtime.locks import alone
from moodtide.runtime.roles import exit_when_stuck, role
from moodtide.terminal import clock, counted, one_line, say
from schemas.errors import InputError, SettingsError
from schemas.pulse import PULSE
from schemas.retry import retry_until_available
from schemas.settings.alerts import Route

_BEAT_SECONDS = 2

FAILING = Gauge(
    "moodtide_alerts_failing", "Alerts that wait for the route after a failed attempt.", ["route"]
)

log = logging.getLogger(__name__)


@click.command("alert")
@click.option("--test", "is_test", is_flag=True, help="Send a test alert along each route.")
@click.option("--brief", is_flag=True, help="Send the daily brief now, to each route that has one.")
@click.option("--dry-run", is_flag=True, help="With --brief, print it and send nothing.")
@click.option("--route", "names", multiple=True, help="With --test or --brief, only this route.")
@click.option("--waiting", is_flag=True, help="List the alerts not yet accepted, and why.")
@click.option("--quiet", is_flag=True, help="Log only what needs attention.")
@click.pass_obj
def command(
    folder: Path | None,
    is_test: bool,
    brief: bool,
    dry_run: bool,
    names: tuple[str, ...],
    waiting: bool,
    quiet: bool,
) -> None:
    """Watch the results and send alerts, until Ctrl-C. `run` does this too."""
    if is_test + brief + waiting > 1:
        raise click.UsageError("Give only one of --test, --brief and --waiting.")
    if (dry_run and not brief) or (names and not (is_test or brief)):
        raise click.UsageError("--dry-run goes with --brief, and --route with that or --test.")
    project = ProjectFolder.open(folder)
    if waiting:
        _list_waiting(project)
        return
    if not (routes := project.settings.alerts.routes):
        raise SettingsError("moodtide.toml has no [[alerts.routes]], so alerts have nowhere to go.")
    check_routes(project.settings)
    named = [find_route(project.settings, name) for name in dict.fromkeys(names)]
    if is_test:
        _send_along(_senders(project, named or routes), partial(send_test, project.settings))
    elif brief:
        _brief(project, named or [route for route in routes if route.brief_at], dry_run)
    else:
        with (
            alone(project, "alert"),
            role("alert", quiet, project.settings.monitoring) as stop,
            Outbox.open(project.state_folder) as outbox,
        ):
            exit_when_stuck()
            followed = FollowedProject(project)
            while not stop.is_set():
                _keep_watch(followed, outbox, stop)


def _senders(project: ProjectFolder, routes: Sequence[Route]) -> list[Sender]:
    return [Sender(route, project.folder, os.environ) for route in routes]


def _keep_watch(followed: FollowedProject, outbox: Outbox, stop: Event) -> None:
    """Until a setting that it reads changes: the page deletes the secrets that it replaces."""
    project = followed.current()
    FAILING.clear()
    evaluator, alerts = Evaluator(project.settings, outbox), project.settings.alerts
    senders, duty = _senders(project, alerts.routes), duties(project.settings).get("alert")
    _warn_of_dead_ends(senders, outbox)
    with delivering(senders, outbox, Event()), Live.open(project) as live:
        look_at = 0.0

        def look() -> None:
            if results := live.results():
                evaluator.look(results, int(time.time()))

        log.info("Watching, with %s.", counted(len(alerts.routes), "route"))
        while not stop.is_set() and duties(followed.current().settings).get("alert") == duty:
            PULSE.beat()
            for route in alerts.routes:
                FAILING.labels(route.name).set(outbox.count_failing(route.name))
            if time.monotonic() >= look_at:
                retry_until_available(look, stop)
                look_at = time.monotonic() + alerts.look_seconds
            stop.wait(min(alerts.look_seconds, _BEAT_SECONDS))


def _warn_of_dead_ends(senders: Sequence[Sender], outbox: Outbox) -> None:
    """They do not end the role, as the other routes work."""
    for sender in senders:
        try:
            sender.secrets()
        except InputError as error:
            log.warning("%s needs mending: %s.", sender.route.name, error)
    for name in {one.route for one in outbox.waiting()} - {one.route.name for one in senders}:
        log.warning("Alerts wait for the route %r, which the settings no longer have.", name)


def _brief(project: ProjectFolder, routes: Sequence[Route], dry_run: bool) -> None:
    if not routes:
        raise InputError("No route has a brief_at. Give one a time, or name it with --route.")
    with Results.open(project) as results:
        briefs = {one: brief_now(results, project.settings, Audience.of(one)) for one in routes}
    if not dry_run:
        _send_along(_senders(project, routes), lambda s: send_now(project, s, briefs[s.route]))
        return
    for route, brief in briefs.items():
        say(f"For {route.name}:")
        click.echo(brief.text(Audience.of(route).most_bytes))


def _send_along(senders: Sequence[Sender], send: Callable[[Sender], Failure | None]) -> None:
    with ThreadPoolExecutor(len(senders)) as pool:
        failures = list(pool.map(send, senders))
    for sender, failure in zip(senders, failures, strict=True):
        click.echo(one_line(f"{sender.route.name} {describe(failure) if failure else 'works'}."))
    if failed := sum(map(bool, failures)):
        raise click.ClickException(f"{failed} of {counted(len(senders), 'route')} did not work.")


def _list_waiting(project: ProjectFolder) -> None:
    waiting = []
    if (project.state_folder / FILE_NAME).exists():
        with Outbox.open(project.state_folder) as outbox:
            waiting = outbox.waiting()
    for one in waiting:
        since = clock(datetime.fromtimestamp(one.queued_at, project.settings.zone))
        state = f"{one.failure}, after {counted(one.attempts, 'attempt')}"
        click.echo(f"{since}  {one.alert.facts.id}  {one.alert.title}")
        click.echo(one_line(f"  {one.route} {state if one.attempts else 'has not been tried'}."))
    if failed := sum(bool(one.attempts) for one in waiting):
        raise click.ClickException(f"{counted(failed, 'alert')} could not be sent yet.")
    if not waiting:
        say("No alert is waiting.")
