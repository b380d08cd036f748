"""What every long-running role does first."""

import faulthandler
import logging
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from schemas.pulse import PULSE
from schemas.retry import StoppedError, awaited
from schemas.settings.monitoring import MonitoringSettings

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
# A call to a frozen service cannot be interrupted. Ending in the midst of one loses nothing.
STOP_SECONDS = 12
# Counted in looks, so that the time in which the process is frozen or asleep is left out.
LOOK_SECONDS = 60
STUCK_LOOKS = 15

log = logging.getLogger(__name__)


@contextmanager
def role(
    name: str, quiet: bool = False, monitoring: MonitoringSettings | None = None
) -> Iterator[threading.Event]:
    """Logs to standard error under `name`, and yields an event that SIGTERM and Ctrl-C set.

    Where `monitoring` has a port, serves the probes. The role's loop then calls `PULSE.beat()`.
    """
    logging.basicConfig(
        level=logging.WARNING,
        format=f"%(asctime)s {name.replace('%', '%%')}: %(message)s",
        datefmt="%H:%M:%S",
    )
    for package in ("moodtide", "producers", "schemas", "streams"):
        logging.getLogger(package).setLevel(logging.WARNING if quiet else logging.INFO)
    exit_on_bugs()
    stop = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=_end_soon_after, args=(stop,), daemon=True).start()
    with _probes(monitoring), suppress(StoppedError):
        yield stop


def exit_when_stuck() -> None:
    """For a role that beats `PULSE`. Neither `run` nor Docker restarts one that merely hangs."""
    threading.Thread(target=_watch_pulse, daemon=True).start()


def _watch_pulse() -> None:
    looks = 0
    while looks < STUCK_LOOKS:
        beaten_at = PULSE.beaten_at
        time.sleep(LOOK_SECONDS)
        is_stuck = beaten_at is not None and beaten_at == PULSE.beaten_at and not awaited
        looks = looks + 1 if is_stuck else 0
    try:
        log.error("Stuck for %d minutes. Ending, to start afresh.", looks * LOOK_SECONDS // 60)
        faulthandler.dump_traceback()
    finally:
        os._exit(os.EX_SOFTWARE)


def _probes(monitoring: MonitoringSettings | None) -> AbstractContextManager[object]:
    if monitoring is None or monitoring.port is None:
        return nullcontext()
    from moodtide.runtime.probes import serving

    return serving(monitoring)


def exit_on_bugs() -> None:
    """In any thread. Python's own status would be 1, which stands for what no restart cures."""
    sys.excepthook = lambda _kind, error, _trace: _crash(error)
    threading.excepthook = lambda caught: _crash(caught.exc_value)


def _crash(error: BaseException | None) -> None:
    try:
        traceback.print_exception(error)
        sys.stderr.flush()
    finally:
        os._exit(os.EX_SOFTWARE)


def _end_soon_after(stop: threading.Event) -> None:
    stop.wait()
    time.sleep(STOP_SECONDS)
    log.warning("Stopping without waiting any longer.")
    os._exit(0)
