"""Takes one route's alerts from the outbox, and repeats each until it is accepted."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread

from moodtide.alerts.outbox import Outbox, Waiting
from moodtide.alerts.sending import Sender
from moodtide.alerts.vendors import VENDORS, Failure, Rate

IDLE_SECONDS = 0.5
FIRST_PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 300
REMINDER_SECONDS = 3600
_OTHER_RATE = Rate(1, 1)  # of mail and Apprise

log = logging.getLogger(__name__)


class Courier:
    def __init__(
        self, sender: Sender, outbox: Outbox, clock: Callable[[], float] = time.time
    ) -> None:
        self._sender, self._outbox, self._clock = sender, outbox, clock
        self._route = sender.route.name
        vendor = VENDORS.get(sender.route.type)
        self._rate = vendor.rate if vendor else _OTHER_RATE
        self._attempted_at = deque[float](maxlen=self._rate.messages)
        self._closed_until = self._remind_at = 0.0

    def run(self, stop: Event) -> None:
        self._outbox.hurry(self._route)  # a restart is how an operator says "try now"
        while not stop.is_set():
            if not self.step():
                stop.wait(IDLE_SECONDS)

    def step(self) -> bool:
        """Makes one attempt, if one is due. A death before its record repeats it."""
        now = self._clock()
        if now < self._closed_until or not (waiting := self._outbox.next_due(self._route, now)):
            return False
        failure = self._sender.send(waiting.alert)
        now = self._clock()
        self._attempted_at.append(now)
        if len(self._attempted_at) == self._rate.messages:
            self._closed_until = self._attempted_at[0] + self._rate.seconds
        if failure and not failure.is_partial:
            self._defer(waiting, failure, now)
            return True
        self._outbox.accept(self._route, waiting.alert.facts.id)
        self._outbox.note_sent(self._route, waiting.alert, now, failure.reason if failure else "")
        self._outbox.hurry(self._route)
        log.info("Sent to %s: %s", self._route, waiting.alert.title)
        if failure:
            log.warning("%s %s.", self._route, describe(failure))
        return True

    def _defer(self, waiting: Waiting, failure: Failure, now: float) -> None:
        """Each alert has its own pause, so that one which is refused holds up no other."""
        pause = min(FIRST_PAUSE_SECONDS * 2 ** min(waiting.attempts, 20), LONGEST_PAUSE_SECONDS)
        self._closed_until = max(self._closed_until, now + failure.wait_seconds)
        told = describe(failure)
        self._outbox.defer(self._route, waiting.alert.facts.id, now + pause, told)
        if not waiting.attempts or now >= self._remind_at:
            log.warning("%s %s. The alert waits, and is tried again.", self._route, told)
            self._remind_at = now + REMINDER_SECONDS


def describe(failure: Failure) -> str:
    return f"{'needs mending' if failure.is_refusal else 'failed'}: {failure.reason.rstrip('.')}"


@contextmanager
def delivering(senders: Sequence[Sender], outbox: Outbox, stop: Event) -> Iterator[None]:
    """A thread for each route. On leaving, an attempt under way is seen through and recorded."""
    threads = [Thread(target=Courier(one, outbox).run, args=(stop,)) for one in senders]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()
