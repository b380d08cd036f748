"""Previews files in a sandbox, where one that is made to hang its reader costs only itself."""

import time
from collections.abc import Callable
from pathlib import Path
from threading import Event, Lock
from zoneinfo import ZoneInfo

from producers.importing.inputs import Input
from producers.importing.plans import Choices
from producers.importing.preview import Preview, preview_of
from producers.sources.sandbox.deadline import Allow
from producers.sources.sandbox.faults import Fault
from producers.sources.sandbox.parent import Sandbox
from streams.enrich.admission import FUTURE_SECONDS

PREVIEW_SECONDS = 25

Question = tuple[Path, str, Choices, ZoneInfo, int]


class Previewer:
    """Its child stays, so that each correction is quick. Threads take turns."""

    def __init__(self, stop: Event) -> None:
        self._sandbox, self._turn = Sandbox(_make, stop), Lock()

    def preview(self, copy: Path, name: str, choices: Choices, zone: ZoneInfo) -> Preview:
        latest = int(time.time()) + FUTURE_SECONDS
        with self._turn:
            found = self._sandbox.call((copy, name, choices, zone, latest))
        if isinstance(found, Fault):
            return Preview(problem=f"{name} cannot be read ({found.summary}). Save it as CSV.")
        return found

    def close(self) -> None:
        """The next preview starts another child."""
        with self._turn:
            self._sandbox.close()


def _make() -> Callable[[Question, Allow], Preview]:
    def preview_in_time(question: Question, allow: Allow) -> Preview:
        allow(PREVIEW_SECONDS)
        copy, name, choices, zone, latest = question
        return preview_of(Input(copy, name, copy.parent), choices, zone, latest)

    return preview_in_time
