"""Follows edits of the watches in a running system, and fills in the history of each change."""

import logging
import time
from collections.abc import Callable
from functools import partial
from threading import Event

from moodtide.runtime.drift import advice, watch_differences, watches_for
from moodtide.runtime.following import read_following
from moodtide.runtime.pipeline import Pipeline
from producers.kafka.publisher import publish
from schemas.errors import InputError, ServiceError, SettingsError
from schemas.messages.lag import Lag
from schemas.messages.notices import Notice
from schemas.retry import StoppedError, retry_until_available
from streams.agents.notices import notices_of_fill
from streams.store.generations import Generation
from streams.watches.changes import Touched
from streams.watches.filling import next_slice, note_filled, stamp

FILE_SECONDS = 0.25  # between looks at the settings file
STORE_SECONDS = 3  # between looks for a change that another machine has stored
COMMIT_SECONDS = 0.1
FAILURE_SECONDS = 30

log = logging.getLogger(__name__)


class Filler:
    """Runs beside the enrich agent of the worker that `leads`.

    Each step can be repeated, so nothing goes wrong if two workers think that they do.
    """

    def __init__(self, pipeline: Pipeline, generation: Generation, ending: Event) -> None:
        self._pipeline, self._generation, self._ending = pipeline, generation, ending
        self._seen: tuple[int, ...] = ()
        self._applied: tuple[int, ...] = ()
        self._filled_revision = 0
        self._asked_at = -float(STORE_SECONDS)

    def run(self, leads: Callable[[], bool]) -> None:
        """It outlasts any failure: the worker would go on without it, and follow no more edits."""
        while not self._ending.wait(FILE_SECONDS):
            try:
                self._follow_file()
                if leads():
                    retry_until_available(self._fill_a_slice, self._ending)
            except StoppedError:
                return
            except Exception as error:
                is_bug = not isinstance(error, ServiceError)
                log.warning("Cannot fill in the watches for now: %s", error, exc_info=is_bug)
                self._ending.wait(FAILURE_SECONDS)

    def _fill_a_slice(self) -> None:
        if time.monotonic() - self._asked_at >= STORE_SECONDS:
            self._follow(self._generation.current())
            self._asked_at = time.monotonic()
        generation = self._generation
        if generation.watch_list.revision == self._filled_revision:
            return
        if piece := next_slice(generation):
            self._have_refreshed(stamp(generation, piece), [entry.name for entry in piece.entries])
            note_filled(generation, piece.entries, piece.span[0])
            for entry in piece.entries:
                if entry.watch and not piece.span[0]:
                    log.info("The watch %r has all of its history.", entry.name)
        else:
            self._filled_revision = generation.watch_list.revision

    def _follow_file(self) -> None:
        """An editor may write the file in pieces, so a change must stand for a look."""
        before, self._seen = self._seen, self._pipeline.project.version_now()
        if self._applied != self._seen == before:
            self._apply_file()
            self._applied = before

    def _apply_file(self) -> None:
        project = self._pipeline.project
        if not project.is_written:
            return
        apply = partial(self._pipeline.apply_watches, self._generation)
        try:
            self._follow(generation := retry_until_available(apply, self._ending))
            written = watches_for(project.read_again(), generation).watches
        except (InputError, SettingsError) as error:
            if not (isinstance(error, SettingsError) and read_following(project)):  # `run` says it
                log.warning("The watches stay as they were. %s", error)
            return
        if left := watch_differences(generation.analysis.watches, written):
            log.warning("%s", advice(left))

    def _follow(self, generation: Generation) -> None:
        if found := watch_differences(
            self._generation.analysis.watches, generation.analysis.watches
        ):
            log.info("Following a change: %s.", "; ".join(found))
        self._generation = generation

    def _have_refreshed(self, touched: Touched, watches: list[str]) -> None:
        """Returns when the window agents have rewritten the results of these buckets."""
        kafka, admin = self._pipeline.settings.kafka, self._pipeline.admin
        agents = self._generation.subscriptions(kafka)
        notices = list(notices_of_fill(touched, watches, agents))
        publish(kafka, notices)
        places = {(topic, partition) for topic, partition, _ in notices}
        goals = {
            agent: {
                p: end for p, end in admin.ends(agent.topic).items() if (agent.topic, p) in places
            }
            for agent in agents.windows.values()
        }
        # It comes after the goals were taken, so that no later page's notice is waited for.
        hurry = Notice(watch="", buckets=[], urgent=True)
        publish(kafka, ((topic, partition, hurry) for topic, partition in places))
        for agent, ends in goals.items():
            while Lag(admin.committed(agent), ends).messages:
                if self._ending.wait(COMMIT_SECONDS):
                    raise StoppedError
                self._follow_file()
