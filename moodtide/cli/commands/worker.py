"""`moodtide worker`"""

import asyncio
import logging
import os
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Thread, Timer

import click
from prometheus_client import Gauge

from moodtide.project import ProjectFolder
from moodtide.runtime.drift import advice
from moodtide.runtime.heap import keep_heap_small
from moodtide.runtime.lag import lagging, report_lag
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import STOP_SIGNALS, role
from schemas.errors import InputError, MoodtideError, ServiceError
from schemas.pulse import PULSE
from schemas.retry import StoppedError, retry_until_available
from streams.agents.worker import Worker
from streams.store.clickhouse import ClickHouse
from streams.store.generations import Generation

LOOK_SECONDS = 3
PROBE_SECONDS = 4
SILENT_SECONDS = 8

GENERATION = Gauge("moodtide_generation", "The generation that the worker writes to.")

log = logging.getLogger(__name__)


@click.command()
@click.option("--quiet", is_flag=True, help="Log only what goes wrong.")
@click.option(
    "--generation",
    "number",
    type=click.IntRange(1),
    help="Work on this generation instead of the live one, to speed up a replay.",
)
@click.pass_obj
def command(folder: Path | None, quiet: bool, number: int | None) -> None:
    """Run the Faust agents: enrich, emotion and hot words. Any number of workers share the work."""
    project = ProjectFolder.open(folder)
    keep_heap_small()
    with role("worker", quiet, project.settings.monitoring) as stop:
        status = _run(project, stop, number, quiet)
        # Faust's threads do not end by themselves, and its apps cannot be started twice.
        sys.stderr.flush()
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)  # until the next life can hear them
        if status == 0 and not stop.is_set():
            os.execv(sys.executable, sys.orig_argv)
        os._exit(status)


def _run(project: ProjectFolder, stop: Event, number: int | None, quiet: bool) -> int:
    try:
        with suppress(StoppedError), Pipeline.open(project, stop) as pipeline:
            _work(pipeline, number, quiet)
    except MoodtideError as error:
        click.ClickException(str(error)).show()
        return 1
    except Exception:
        traceback.print_exc()
        return os.EX_SOFTWARE
    return 0


def _work(pipeline: Pipeline, number: int | None, quiet: bool) -> None:
    """Returns when told to stop, when the pointer has moved, or when Kafka was lost."""
    clickhouse = pipeline.catalogue.database.server
    Thread(target=_watch_clickhouse, args=(clickhouse, pipeline.stop), daemon=True).start()
    generation = pipeline.retry(lambda: _choose(pipeline, number))
    if not (quiet or number) and (found := pipeline.differences(generation)):
        log.warning("%s", advice(found))
    worker = Worker(
        pipeline.settings.kafka,
        pipeline.catalogue,
        generation,
        pipeline.scorer_of(generation),
        pipeline.retry(pipeline.catalogue.salt),
        keeps_health=number is None,
        lagging=partial(lagging, pipeline.admin),
        committed=pipeline.admin.committed,
    )
    log.info("Working on generation %d.", generation.number)
    GENERATION.set(generation.number)
    ending = Event()
    Thread(target=_pass_on, args=(pipeline.stop, ending), daemon=True).start()
    if number is None:
        Thread(target=_watch_pointer, args=(pipeline, generation, ending), daemon=True).start()
        Thread(target=report_lag, args=(pipeline, generation, ending), daemon=True).start()
    loop = asyncio.new_event_loop()
    loop.call_soon(_beat, loop)
    loop.run_until_complete(worker.run(ending))


def _beat(loop: asyncio.AbstractEventLoop) -> None:
    PULSE.beat()
    loop.call_later(1, _beat, loop)


def _choose(pipeline: Pipeline, number: int | None) -> Generation:
    generation = pipeline.prepare()
    if number:
        kept = pipeline.catalogue.kept()
        if number not in kept:
            raise InputError(f"There is no generation {number}. `moodtide status` lists them.")
        generation = pipeline.make_ready(kept[number])
    generation.check_log(pipeline.log_id())
    return generation


def _pass_on(stop: Event, ending: Event) -> None:
    stop.wait()
    ending.set()


def _watch_pointer(pipeline: Pipeline, generation: Generation, ending: Event) -> None:
    while not ending.wait(LOOK_SECONDS):
        try:
            pointer = pipeline.catalogue.pointer()
        except ServiceError:
            continue
        if pointer and pointer.live != generation.number:
            log.info("Generation %d is live now. Restarting into it.", pointer.live)
            ending.set()


def _watch_clickhouse(server: ClickHouse, stop: Event) -> None:
    """Tells of an outage even while there is no work, and of a freeze, which gives no error."""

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
