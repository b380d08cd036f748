"""Keeps the reports that the page has shown, in memory, so that a download is what was seen."""

import secrets
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from threading import Lock

from moodtide.queries.digest.rows import Digest
from moodtide.report.blocks import Report, Section
from moodtide.report.outline import outline
from moodtide.web.guards import GoneError

MOST_KEPT = 24
KEPT_SECONDS = 3600


@dataclass(frozen=True)
class Draft:
    facts: Digest
    language: str
    warnings: list[str]
    question: Hashable = None  # with the results' stamp. None for one that is not to be shared
    written: Section | None = None
    made_at: int = field(default_factory=lambda: int(time.time()))

    @property
    def report(self) -> Report:
        return outline(self.facts, self.language, self.made_at, self.written)


class Shelf:
    """An id cannot be guessed, so only those who were shown a draft can ask for it again."""

    def __init__(self) -> None:
        self._drafts: dict[str, Draft] = {}
        self._lock = Lock()

    def put(self, draft: Draft) -> str:
        id_ = secrets.token_urlsafe(16)
        with self._lock:
            self._drafts = dict([*self._fresh().items(), (id_, draft)][-MOST_KEPT:])
        return id_

    def find(self, question: Hashable) -> tuple[str, Draft] | None:
        """Only one with most of its time left, since its reader has yet to download it."""
        found = self._fresh(KEPT_SECONDS // 6).items()
        return next(((id_, draft) for id_, draft in found if draft.question == question), None)

    def get(self, id_: str) -> Draft:
        if not (draft := self._fresh().get(id_)):
            raise GoneError("This preview is no longer kept. Load the page again.")
        return draft

    def _fresh(self, seconds: int = KEPT_SECONDS) -> dict[str, Draft]:
        since = time.time() - seconds
        return {id_: draft for id_, draft in self._drafts.items() if draft.made_at > since}
