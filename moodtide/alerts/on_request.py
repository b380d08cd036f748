"""What is sent at once, because somebody asks: a test, or a brief out of its time."""

import secrets
import time
from datetime import datetime

from moodtide.alerts.briefing import Audience, daily_brief
from moodtide.alerts.message import Alert, Payload, safe_link
from moodtide.alerts.outbox import Outbox
from moodtide.alerts.sending import Sender
from moodtide.alerts.vendors import Failure
from moodtide.alerts.wording import trial
from moodtide.project import ProjectFolder
from moodtide.queries.results import Results
from schemas.settings.project import Settings


def send_test(settings: Settings, sender: Sender) -> Failure | None:
    """Past the outbox, and with no service."""
    now = datetime.now(settings.zone).replace(microsecond=0)
    page = safe_link(settings.alerts.page_url)
    facts = Payload(id=secrets.token_hex(8), kind="test", start=now, end=now, page=page)
    return sender.send(trial(facts, sender.route.name, sender.route.language))


def brief_now(results: Results, settings: Settings, audience: Audience) -> Alert:
    now = datetime.now(settings.zone)
    id_ = secrets.token_hex(8)
    return daily_brief(results, settings, audience, id_, now.date(), int(now.timestamp()))


def send_now(project: ProjectFolder, sender: Sender, brief: Alert) -> Failure | None:
    """It is tried once, and the day's own brief still comes."""
    failure = sender.send(brief)
    if not failure or failure.is_partial:
        with Outbox.open(project.state_folder) as outbox:
            outbox.note_sent(
                sender.route.name, brief, time.time(), failure.reason if failure else ""
            )
    return failure
