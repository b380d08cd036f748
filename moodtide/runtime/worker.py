"""The worker role: runs the agents, and starts afresh when another generation becomes live."""

import asyncio
import ctypes
import logging
import os
import platform
import signal
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Event, Thread, Timer
from typing import NoReturn

from prometheus_client import Gauge

from moodtide.project import ProjectFolder
from moodtide.runtime.drift import advice
from moodtide.runtime.filling import Filler
from moodtide.runtime.lag import report_lag, resuming_at
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import STOP_SIGNALS, exit_when_stuck, role
from producers.sources.sandbox.deadline import cancel_timers
from schemas.errors import InputError, MoodtideError, ServiceError
from schemas.pulse import PULSE
from schemas.retry import StoppedError, retry_until_available
from streams.agents.worker import Worker
from streams.store.clickhouse import ClickHouse
from streams.store.generations import Generation

BEAT_SECONDS = 5
POINTER_SECONDS = 5
PROBE_SECONDS = 10
SILENT_SECONDS = 8
TRIM_SECONDS = 5
_M_ARENA_MAX = -8  # from glibc's malloc.h


GENERATION = Gauge("moodtide_generation", "The generation that the worker writes to.")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    roles: tuple[str, ...]
    generation: int | None  # None for the live one, whichever that is
    quiet: bool
    keep_going: bool


def run_worker(project: ProjectFolder, job: Job) -> NoReturn:
    """Ends or replaces this process."""
    _keep_heap_small()
    with role("worker", job.quiet, project.settings.monitoring) as stop:
        exit_when_stuck()
        status = _run(project, stop, job)
        # Faust's threads do not end by themselves, and its apps cannot be started twice.
        sys.stderr.flush()
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)  # until the new process handles them
        if status == 0 and not stop.is_set():
            cancel_timers()
            os.execv(sys.executable, sys.orig_argv)
        os._exit(status)


def _run(project: ProjectFolder, stop: Event, job: Job) -> int:
    try:
        with suppress(StoppedError), Pipeline.open(project, stop) as pipeline:
            _work(pipeline, job)
    except MoodtideError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return os.EX_SOFTWARE
    return 0


def _work(pipeline: Pipeline, job: Job) -> None:
    """Returns when told to stop, when the pointer has moved, or when Kafka was lost."""
    number, clickhouse = job.generation, pipeline.catalogue.database.server
    Thread(target=_watch_clickhouse, args=(clickhouse, pipeline.stop), daemon=True).start()
    generation = pipeline.retry(lambda: _choose_generation(pipeline, number))
    warns = "enrich" in job.roles and not (job.quiet or number)  # it takes loading the model
    if warns and (found := pipeline.differences(generation)):
        log.warning("%s", advice(found))
    worker = Worker(
        job.roles,
        pipeline.settings.kafka,
        pipeline.catalogue,
        generation,
        partial(pipeline.scorer_of, generation),
        pipeline.retry(pipeline.catalogue.salt),
        pipeline.project.folder,
        keeps_health=number is None,
        keeps_going=job.keep_going,
        lagging=pipeline.admin.lag,
        committed=partial(resuming_at, pipeline),
    )
    log.info("Working on generation %d: %s.", generation.number, ", ".join(job.roles))
    GENERATION.set(generation.number)
    ending = Event()
    Thread(target=_forward, args=(pipeline.stop, ending), daemon=True).start()
    if number is None:
        Thread(target=_watch_pointer, args=(pipeline, generation, ending), daemon=True).start()
    if number is None and "enrich" in job.roles:
        Thread(target=report_lag, args=(pipeline, generation, ending), daemon=True).start()
        filler = Filler(pipeline, generation, ending)
        Thread(target=filler.run, args=(worker.leads,), daemon=True).start()
    loop = asyncio.new_event_loop()
    loop.call_soon(_beat, loop)
    loop.run_until_complete(worker.run(ending))


def _beat(loop: asyncio.AbstractEventLoop) -> None:
    PULSE.beat()
    loop.call_later(BEAT_SECONDS, _beat, loop)


def _choose_generation(pipeline: Pipeline, number: int | None) -> Generation:
    generation = pipeline.prepare()
    if number:
        kept = pipeline.catalogue.kept()
        if number not in kept:
            raise InputError(f"There is no generation {number}. `moodtide status` lists them.")
        generation = pipeline.make_ready(kept[number])
    generation.check_log(pipeline.log_id())
    return generation if number else pipeline.apply_watches(generation)


def _forward(stop: Event, ending: Event) -> None:
    stop.wait()
    ending.set()


def _watch_pointer(pipeline: Pipeline, generation: Generation, ending: Event) -> None:
    while not ending.wait(POINTER_SECONDS):
        try:
            pointer = pipeline.catalogue.pointer()
        except ServiceError:
            continue
        if pointer and pointer.live != generation.number:
            log.info("Generation %d is live now. Restarting into it.", pointer.live)
            ending.set()


def _watch_clickhouse(server: ClickHouse, stop: Event) -> None:
    """Logs an outage even while there is no work, and a freeze, which raises no error."""

    def ask() -> None:
        words = "ClickHouse at %s is silent. Waiting for it.", server.settings.url
        complaint = Timer(SILENT_SECONDS, log.warning, words)
        complaint.start()
        try:
            server.database("system").value("SELECT 1")
        finally:
            complaint.cancel()

    with suppress(StoppedError, ServiceError):  # a refusal is for the agents to report
        while not stop.wait(PROBE_SECONDS):
            retry_until_available(ask, stop)


def _keep_heap_small() -> None:
    """glibc would give each thread a heap, and keep each at its largest size."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        Thread(target=_keep_trimming, args=(libc,), daemon=True).start()


def _keep_trimming(libc: ctypes.CDLL) -> None:
    while True:
        time.sleep(TRIM_SECONDS)
        libc.malloc_trim(0)
