"""Keeps the reports that the page has shown, in memory, so that a download is what was seen."""

import secrets
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import Event, Lock, Thread

from moodtide.queries.digest.rows import Digest
from moodtide.report.blocks import Report, Section
from moodtide.report.outline import outline
from moodtide.web.guards import GoneError
from schemas.errors import MoodtideError

MOST_KEPT = 24
KEPT_SECONDS = 3600
SWEEP_SECONDS = 30


@dataclass(frozen=True)
class Draft:
    facts: Digest
    language: str
    warnings: list[str]
    erasures: Hashable  # from before its facts were gathered
    question: Hashable = None  # with the results' stamp. None for one that is not to be shared
    written: Section | None = None
    made_at: int = field(default_factory=lambda: int(time.time()))

    @property
    def report(self) -> Report:
        return outline(self.facts, self.language, self.made_at, self.written)


class Shelf:
    """An id cannot be guessed, so only those who were shown a draft can ask for it again."""

    def __init__(self, erasures: Callable[[], Hashable]) -> None:
        self.erasures = erasures  # any draft may quote what is erased, so all go when this changes
        self._drafts: dict[str, Draft] = {}
        self._lock = Lock()

    @classmethod
    @contextmanager
    def open(cls, erasures: Callable[[], Hashable]) -> Iterator["Shelf"]:
        shelf, closing = cls(erasures), Event()

        def sweep() -> None:
            while not closing.wait(SWEEP_SECONDS):
                with suppress(MoodtideError):
                    shelf._swept()

        Thread(target=sweep, name="shelf", daemon=True).start()
        try:
            yield shelf
        finally:
            closing.set()

    def put(self, draft: Draft) -> str:
        id_ = secrets.token_urlsafe(16)
        with self._lock:
            self._drafts = dict([*self._drafts.items(), (id_, draft)][-MOST_KEPT:])
        return id_

    def find(self, question: Hashable) -> tuple[str, Draft] | None:
        """Only one with most of its time left, since its reader has yet to download it."""
        since = time.time() - KEPT_SECONDS // 6
        young = ((id_, one) for id_, one in self._swept().items() if one.made_at > since)
        return next(((id_, one) for id_, one in young if one.question == question), None)

    def get(self, id_: str) -> Draft:
        if not (draft := self._swept().get(id_)):
            raise GoneError("This preview is no longer kept. Load the page again.")
        return draft

    def _swept(self) -> dict[str, Draft]:
        with self._lock:
            if self._drafts:
                since, erasures = time.time() - KEPT_SECONDS, self.erasures()
                self._drafts = {
                    id_: draft
                    for id_, draft in self._drafts.items()
                    if draft.made_at > since and draft.erasures == erasures
                }
            return self._drafts
