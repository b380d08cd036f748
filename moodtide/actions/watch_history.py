"""Sees to it that changed watches get their history, without holding up whoever changed them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread

from rich.progress import Progress

from moodtide.project import ProjectFolder
from moodtide.runtime.local.supervisor import GRACE_SECONDS, Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter
from schemas.errors import MoodtideError, ServiceError
from schemas.retry import StoppedError

log = logging.getLogger(__name__)


class HistoryFiller:
    """Waits in a thread as `moodtide watch apply` does, and so starts a worker where none runs."""

    def __init__(self, project: ProjectFolder) -> None:
        self.is_busy = False
        self.failure = ""  # of the last attempt
        self._project = project
        self._is_wanted = False
        self._thread: Thread | None = None
        self._lock, self._stop = Lock(), Event()

    @classmethod
    @contextmanager
    def open(cls, project: ProjectFolder) -> Iterator["HistoryFiller"]:
        filler = cls(project)
        try:
            yield filler
        finally:
            filler._stop.set()
            if filler._thread:
                filler._thread.join(2 * GRACE_SECONDS)

    def wake(self) -> None:
        with self._lock:
            self._is_wanted, self.failure = True, ""
            if not self.is_busy:
                self.is_busy = True
                self._thread = Thread(target=self._run, name="history", daemon=True)
                self._thread.start()

    def _run(self) -> None:
        while self._take_wish():
            try:
                fill_history(self._project.read_again(), self._stop)
            except StoppedError:
                pass
            except MoodtideError as error:
                self.failure = str(error)
            except Exception:
                log.exception("A bug in filling in the watches")
                self.failure = "This is a bug in Moodtide. The server's log has the details."

    def _take_wish(self) -> bool:
        with self._lock:
            self.is_busy, self._is_wanted = self._is_wanted and not self._stop.is_set(), False
            return self.is_busy


def fill_history(project: ProjectFolder, stop: Event) -> None:
    own = project.settings
    if own.clickhouse.url and not (own.kafka.servers or (project.state_folder / "kafka").exists()):
        raise ServiceError(
            "This server only serves the page, so the history waits for a `moodtide worker`."
        )
    with Pipeline.open(project, stop) as pipeline, Supervisor(project.folder) as supervisor:
        pipeline.ready()
        Waiter(pipeline, supervisor, not own.kafka.servers).wait_for_watches(Progress(disable=True))
