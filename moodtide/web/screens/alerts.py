"""The Alerts screen: routes, their tests, and the daily brief."""

import os

from moodtide.actions.alert_routes import Draft, drafted, find_route, remove_route, save_route
from moodtide.alerts.briefing import Audience
from moodtide.alerts.on_request import brief_now, send_now, send_test
from moodtide.alerts.outbox import Outbox
from moodtide.alerts.overview import Overview, read_overview
from moodtide.alerts.sending import Sender
from moodtide.alerts.vendors import Failure
from moodtide.web.workbench import Form, Workbench, changes, reads


class Named(Form, frozen=True):
    name: str


@reads
def names(workbench: Workbench, _: Form) -> dict[str, list[str]]:
    return {"names": [route.name for route in workbench.live.project.settings.alerts.routes]}


@changes
def overview(workbench: Workbench, _: Form) -> Overview:
    return read_overview(workbench.project)


@changes
def save(workbench: Workbench, draft: Draft) -> Named:
    project = workbench.project
    name = save_route(project, draft).name
    if draft.was and draft.was != name:
        with Outbox.open(project.state_folder) as outbox:
            outbox.rename(draft.was, name)
    return Named(name)


@changes
def remove(workbench: Workbench, form: Named) -> None:
    project = workbench.project
    remove_route(project, form.name)
    with Outbox.open(project.state_folder) as outbox:
        outbox.drop(form.name)


@changes
def test(workbench: Workbench, draft: Draft) -> dict[str, object]:
    project = workbench.project
    route, typed = drafted(project.settings, draft)
    return _outcome(send_test(project.settings, Sender(route, project.folder, os.environ | typed)))


@changes
def preview(workbench: Workbench, form: Audience) -> dict[str, str]:
    brief = brief_now(workbench.results(), workbench.project.settings, form)
    return {"text": brief.text(form.most_bytes)}


@changes
def send_brief(workbench: Workbench, form: Named) -> dict[str, object]:
    project = workbench.project
    route = find_route(project.settings, form.name)
    brief = brief_now(workbench.results(), project.settings, Audience.of(route))
    return _outcome(send_now(project, Sender(route, project.folder, os.environ), brief))


def _outcome(failure: Failure | None) -> dict[str, object]:
    return {"failure": failure and failure.reason}
