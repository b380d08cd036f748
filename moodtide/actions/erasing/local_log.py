"""Erases from the local Kafka, whose files are edited while it restarts."""

import os
import signal
import time
from contextlib import suppress
from functools import partial

from rich.progress import Progress

from moodtide.actions.erasing.messages import Messages
from moodtide.runtime.local.edits import Edits
from moodtide.runtime.local.services import service_error, service_pid
from moodtide.runtime.pipeline import Pipeline
from schemas.errors import ServiceError

POLL_SECONDS = 0.1


def edit_local_log(pipeline: Pipeline, messages: Messages, progress: Progress) -> None:
    """Goes on until what has arrived meanwhile is clean too."""
    edits = Edits(pipeline.project.state_folder / "kafka")
    _restart_for(edits, pipeline)  # any that an interrupted erasure has left
    while edits.leave(messages.edits(progress)):
        bar = progress.add_task("Rewriting the log", total=None)
        _restart_for(edits, pipeline)
        progress.remove_task(bar)
    edits.drop_expired()


def _restart_for(edits: Edits, pipeline: Pipeline) -> None:
    """The keeper starts a server that has ended again, and its users wait as in any outage."""
    stopped = None
    while True:
        # In this order: a server that is up while edits wait had started before they were left.
        pid = service_pid(pipeline.project, "kafka")
        if edits.are_waiting:
            if pid and pid != stopped:
                with suppress(ProcessLookupError):
                    os.kill(stopped := pid, signal.SIGTERM)
        elif pid and pid != stopped:
            break
        if error := service_error(pipeline.project, "kafka"):
            raise ServiceError(
                f"The local Kafka did not start again: {error}. Mend this, and erase again."
            )
        time.sleep(POLL_SECONDS)
    pipeline.retry(partial(pipeline.admin.ends, pipeline.topics.pages))
