"""How the routes are set and how they fare, with nothing of any secret but that it is there."""

import os
from datetime import datetime
from typing import Literal

import msgspec

from moodtide.actions.alert_routes import Choices
from moodtide.alerts.outbox import FILE_NAME, Outbox, Sent, Waiting
from moodtide.alerts.sending import Sender
from moodtide.project import ProjectFolder
from moodtide.runtime.following import read_following
from moodtide.runtime.locks import is_running
from schemas.errors import InputError
from schemas.settings.alerts import SECRET_KEYS, SecretKey

_MOST_SHOWN = 20

SecretState = Literal["stored", "missing", "elsewhere"]


class RouteState(msgspec.Struct, frozen=True):
    choices: Choices
    secrets: dict[SecretKey, SecretState]
    waiting: int
    failure: str  # of the oldest alert that has failed
    sent_at: datetime | None


class Delivery(msgspec.Struct, frozen=True):
    route: str
    title: str
    at: datetime  # when it was sent, or else queued
    failure: str
    attempts: int = 0


class Overview(msgspec.Struct, frozen=True, kw_only=True):
    routes: list[RouteState]
    waiting: list[Delivery]
    sent: list[Delivery]
    is_sending: bool  # whether a command that sends is running in this folder
    watches: list[str]
    has_thresholds: bool


def read_overview(project: ProjectFolder) -> Overview:
    settings, routes = project.settings, project.settings.alerts.routes
    waiting: list[Waiting] = []
    sent: list[Sent] = []
    if (project.state_folder / FILE_NAME).exists():
        with Outbox.open(project.state_folder) as outbox:
            waiting, sent = outbox.waiting(), outbox.sent()

    def moment(seconds: float) -> datetime:
        return datetime.fromtimestamp(int(seconds), settings.zone)

    states = []
    for route in routes:
        sender = Sender(route, project.folder, os.environ)
        own = [one for one in waiting if one.route == route.name]
        states.append(
            RouteState(
                Choices.of(route),
                {key: _state_of(sender, key) for key in SECRET_KEYS if route.has(key)},
                len(own),
                next((one.failure for one in own if one.failure), ""),
                next((moment(one.sent_at) for one in sent if one.route == route.name), None),
            )
        )
    run = read_following(project)  # which starts the role for the first route
    names = {route.name for route in routes}
    return Overview(
        routes=states,
        waiting=[
            Delivery(one.route, one.alert.title, moment(one.queued_at), one.failure, one.attempts)
            for one in reversed(waiting)
            if one.route in names
        ][:_MOST_SHOWN],
        sent=[Delivery(s.route, s.title, moment(s.sent_at), s.failure) for s in sent[:_MOST_SHOWN]],
        is_sending=is_running(project, "alert") or bool(run and "alert" not in run.unstarted),
        watches=[watch.name for watch in settings.watches],
        has_thresholds=bool(settings.alerts.thresholds),
    )


def _state_of(sender: Sender, key: SecretKey) -> SecretState:
    """A variable may be set for the alert role alone."""
    try:
        sender.secret(key)
    except InputError:
        return "elsewhere" if sender.route.place_of(key)[0] else "missing"
    return "stored"
