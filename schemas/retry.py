"""How every role waits for a service that is busy or absent."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from threading import Event, Lock
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from schemas.errors import SERVICES, Service, ServiceAwayError

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2
# A topic that was just made has no leader for a moment, which is not worth a line.
SILENT_SECONDS = 2
REMINDER_SECONDS = 120

awaited: set[Service] = set()  # the services that this process has said it waits for

# Of the threads that wait for a service, only the one that holds its lock logs the outage.
_LOGGING = {service: Lock() for service in SERVICES}

log = logging.getLogger(__name__)


class StoppedError(Exception):
    """The process was told to stop while it waited, so the action was not done."""


def retry_until_available(action: Callable[[], T], stop: Event) -> T:
    """Repeats `action` until the service answers. An outage takes a few log lines."""

    def pause(seconds: float) -> None:
        if stop.wait(seconds):
            raise StoppedError

    with _OutageLog() as outage:
        result = Retrying(
            retry=retry_if_exception_type(ServiceAwayError),
            wait=wait_exponential(FIRST_PAUSE_SECONDS, max=LONGEST_PAUSE_SECONDS),
            before_sleep=outage.note_failure,
            sleep=pause,
        )(action)
        if outage.is_logged:
            log.info("The service answers again.")
        return result


class _OutageLog(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.is_logged = False
        self._log_at = time.monotonic() + SILENT_SECONDS

    def note_failure(self, attempt: RetryCallState) -> None:
        error = attempt.outcome and attempt.outcome.exception()
        assert isinstance(error, ServiceAwayError)
        if time.monotonic() >= self._log_at and (self.is_logged or self._claim(error.service)):
            log.warning("%s. Waiting for it.", str(error).rstrip("."))
            self.is_logged, self._log_at = True, time.monotonic() + REMINDER_SECONDS

    def _claim(self, service: Service) -> bool:
        if not _LOGGING[service].acquire(blocking=False):
            return False
        self.callback(_LOGGING[service].release)
        awaited.add(service)
        self.callback(awaited.discard, service)
        return True
