"""`moodtide alert`"""

import logging
import os
import secrets
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from threading import Event

import click
from prometheus_client import Gauge

from moodtide.alerts.courier import delivering, describe
from moodtide.alerts.evaluator import Evaluator
from moodtide.alerts.message import Payload, safe_link
from moodtide.alerts.outbox import FILE_NAME, Outbox
from moodtide.alerts.routing import check_routes
from moodtide.alerts.sending import Sender
from moodtide.alerts.wording import trial
from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.runtime.locks import alone
from moodtide.runtime.roles import exit_when_stuck, role
from moodtide.terminal import clock, counted, one_line, say
from schemas.errors import InputError, SettingsError
from schemas.pulse import PULSE
from schemas.retry import retry_until_available

_BEAT_SECONDS = 2

FAILING = Gauge(
    "moodtide_alerts_failing", "Alerts that wait for the route after a failed attempt.", ["route"]
)

log = logging.getLogger(__name__)


@click.command("alert")
@click.option("--test", "is_test", is_flag=True, help="Send a test alert along each route.")
@click.option("--waiting", is_flag=True, help="List the alerts not yet accepted, and why.")
@click.option("--quiet", is_flag=True, help="Log only what needs attention.")
@click.pass_obj
def command(folder: Path | None, is_test: bool, waiting: bool, quiet: bool) -> None:
    """Watch the results and send alerts, until Ctrl-C. `run` does this too."""
    if is_test and waiting:
        raise click.UsageError("Give either --test or --waiting.")
    project = ProjectFolder.open(folder)
    if waiting:
        _list_waiting(project)
        return
    if not (routes := project.settings.alerts.routes):
        raise SettingsError("moodtide.toml has no [[alerts.routes]], so alerts have nowhere to go.")
    check_routes(project.settings)
    senders = [Sender(route, project.folder, os.environ) for route in routes]
    if is_test:
        _test(project, senders)
        return
    with (
        alone(project, "alert"),
        role("alert", quiet, project.settings.monitoring) as stop,
        Outbox.open(project.state_folder) as outbox,
        delivering(senders, outbox, stop),
    ):
        exit_when_stuck()
        _warn_of_dead_ends(senders, outbox)
        _keep_watch(project, outbox, stop)


def _keep_watch(project: ProjectFolder, outbox: Outbox, stop: Event) -> None:
    evaluator, alerts = Evaluator(project.settings, outbox), project.settings.alerts
    with Live.open(project) as live:
        look_at = 0.0

        def look() -> None:
            if results := live.results():
                evaluator.look(results, int(time.time()))

        log.info("Watching, with %s.", counted(len(alerts.routes), "route"))
        while not stop.is_set():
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


def _test(project: ProjectFolder, senders: Sequence[Sender]) -> None:
    """Past the outbox, and with no service."""
    now = datetime.now(project.settings.zone).replace(microsecond=0)
    page = safe_link(project.settings.alerts.page_url)
    facts = Payload(id=secrets.token_hex(8), kind="test", start=now, end=now, page=page)
    with ThreadPoolExecutor(len(senders)) as pool:
        failures = list(
            pool.map(lambda s: s.send(trial(facts, s.route.name, s.route.language)), senders)
        )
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
