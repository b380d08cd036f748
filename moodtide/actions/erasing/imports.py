"""Clears from the log what imports have left there. If it is cut off, it can be run again."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from moodtide.actions.erasing.leftovers import Leftovers
from moodtide.actions.erasing.local_log import edit_local_log
from moodtide.actions.erasing.log import rewrite_log, spent_runs
from moodtide.actions.erasing.messages import Messages
from moodtide.actions.replay.plans import drop_all_but
from moodtide.project import ProjectFolder
from moodtide.queries.results import Results
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.locks import alone, wait_for_end_of
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import NoWorkerError, Waiter, noting_backlog
from moodtide.terminal import progress_bars, say
from producers.kafka.admin import Offsets
from producers.sources.erased import Erased
from schemas.errors import InputError
from streams.store.erased_imports import count_leftovers
from streams.store.erasures import Erasures
from streams.store.generations import Generation


def erase_leftovers(project: ProjectFolder, confirm: Callable[[], None]) -> list[str]:
    """Empties withdrawn imports' pages, and trims early ones. Returns what is still pending.

    If that ends the chance of a `replay --undo`, `confirm` is called first, and raises to refuse.
    """
    with (
        Results.open(project),  # which refuses a folder that holds no project
        alone(project, "erase"),
        alone(project, "replay"),
        Pipeline.open(project) as pipeline,
        noting_backlog(pipeline),
    ):
        live = pipeline.ready()
        kept = pipeline.retry(pipeline.catalogue.kept)
        alike = {number for number, one in kept.items() if one.withdrawn == live.withdrawn}
        pointer = pipeline.retry(pipeline.catalogue.point_views)
        if pointer.previous in kept.keys() - alike:
            confirm()
        pipeline.retry(partial(drop_all_but, pipeline, alike))
        _catch_up(pipeline)  # or a worker could yet record a page under its old name
        leftovers = Leftovers(live.withdrawn, True, pipeline.retry(pipeline.withdrawn))
        pending = _clear(pipeline, live, leftovers)
        if pending:  # pages have moved, and their dead letters come back as they are read
            _catch_up(pipeline)
    return pending


def clear_spent_imports(pipeline: Pipeline) -> None:
    """For the end of a replay, which may have dropped the last generation that held an import.

    A user's own Kafka is left to `erase`, since its workers would have to read the log again.
    """
    spent = spent_runs(pipeline)
    imports, _ = pipeline.retry(partial(count_leftovers, pipeline.catalogue.database, spent))
    if not imports:
        return
    if pipeline.project.settings.kafka.servers:
        say("The log still holds withdrawn imports. `moodtide erase --leftovers` removes them.")
        return
    with alone(pipeline.project, "erase"):  # for which a backup waits
        _clear(pipeline, pipeline.retry(pipeline.catalogue.live), Leftovers(spent))
    say("The imports that were withdrawn earlier have now left the log.")


def clear_late_pages(pipeline: Pipeline, since: Offsets) -> list[str]:
    """For an import that an erasure has overlapped, and may have ended before a page arrived."""
    wait_for_end_of(pipeline.project, "erase")
    erased = pipeline.retry(Erasures(pipeline.catalogue.database).current)
    messages = Messages(pipeline, pipeline.retry(pipeline.catalogue.live), erased, Leftovers())
    messages.skip_pages_before(since)
    with progress_bars() as progress:
        if pipeline.project.settings.kafka.servers:  # which `erase` may be moving, from elsewhere
            late = "This import has logged text that was erased meanwhile. Erase it again."
            return [late] if any(messages.edits(progress)) else []
        # An erasure that has begun since will find the pages itself.
        with suppress(InputError), alone(pipeline.project, "erase"):
            edit_local_log(pipeline, messages, progress)
    return []


def _clear(pipeline: Pipeline, live: Generation, leftovers: Leftovers) -> list[str]:
    with progress_bars() as progress:
        return rewrite_log(pipeline, Messages(pipeline, live, Erased(), leftovers), progress)


def _catch_up(pipeline: Pipeline) -> None:
    is_local = not pipeline.project.settings.kafka.servers
    with (
        Supervisor(pipeline.project.folder) as supervisor,
        progress_bars() as progress,
        suppress(NoWorkerError),
    ):
        Waiter(pipeline, supervisor, may_start=is_local).wait(progress, words=False)
