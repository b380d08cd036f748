"""Finds the page that crashes or hangs a worker, and makes it a dead letter.

Pages are enriched in the worker's own process, which is quickest, until something goes wrong. Then
they go through a sandbox one by one for a while. Suspicion thus costs only time: a page is
condemned only if it fails again and again in the sandbox, where good pages pass.
"""

import logging
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event

from msgspec import structs

from producers.sources.sandbox.deadline import Allow, Deadline
from producers.sources.sandbox.faults import Fault, raised
from producers.sources.sandbox.parent import Sandbox
from schemas.errors import SettingsError
from schemas.messages.pages import DeadLetter
from schemas.settings.project import AnalysisSettings
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.scoring.small import SmallScorer
from streams.enrich.analyzer import Analyzer
from streams.enrich.enricher import Arrival, Enriched, Enricher, is_full
from streams.enrich.specimens import SPECIMENS

# How many pages go through the sandbox after a suspicion, and after a bad page.
SUSPECT_PAGES = 200
AFTERMATH_PAGES = 5000
MOST_IN_A_ROW = 10

log = logging.getLogger(__name__)


class EveryPageFailsError(Exception):
    """A bug, which must not drain the log into dead letters."""


@dataclass(frozen=True)
class EnricherSpec:
    """What makes an `Enricher`, in the worker or in its sandbox."""

    generation: int
    settings: AnalysisSettings
    salt: bytes
    withdrawn: frozenset[str]
    folder: Path  # the project's

    def enricher(self, scorer: Scorer) -> Enricher:
        analyzer = Analyzer(scorer, self.settings.watches, self.settings.vocabulary)
        return Enricher(self.generation, self.settings, analyzer, self.salt, self.withdrawn)

    def in_sandbox(
        self, model: str, scorer: Scorer | None
    ) -> Callable[[Sequence[Arrival], Allow], tuple[int, Enriched]]:
        scorer = scorer or load_scorer(self.settings.emotion.scorer, self.folder)
        if scorer.name != model:
            raise SettingsError(f"The emotion model is now {scorer.name}, and no longer {model}.")
        return self.enricher(scorer).enrich_some


class Triage:
    """`streak` counts the different bad pages in a row that end with a letter's."""

    def __init__(
        self, spec: EnricherSpec, scorer: Scorer, streak: Callable[[DeadLetter], int], stop: Event
    ) -> None:
        self.quick = scorer.quick
        self._enricher = spec.enricher(scorer)
        self.analyzer = self._enricher.analyzer
        self._streak = streak
        self._deadline = Deadline(sys.stderr.fileno())
        portable = scorer if isinstance(scorer, SmallScorer) else None
        self._sandbox = Sandbox(partial(spec.in_sandbox, scorer.name, portable), stop)
        self._wary_pages = 0

    @property
    def wary(self) -> bool:
        return self._wary_pages > 0

    def suspect(self, why: str) -> None:
        if not self.wary:
            log.warning("%s. Reading the next pages one by one, in a process apart.", why)
        self._wary_pages = max(self._wary_pages, SUSPECT_PAGES)

    def enrich_some(self, arrivals: Sequence[Arrival]) -> tuple[int, Enriched]:
        """As `Enricher.enrich_some`, but a bad page is the last that it takes."""
        if not self.wary:
            try:
                with self._deadline.watching() as allow:
                    return self._enricher.enrich_some(arrivals, allow)
            except BaseException as error:  # a panic in Rust is no `Exception`
                self.suspect(f"A batch of pages failed with {raised(error).summary}")
        taken, together = self._enrich_singly(arrivals)
        self._wary_pages -= taken
        if not self.wary:
            self.close()
        return taken, together

    def close(self) -> None:
        self._sandbox.close()

    def _enrich_singly(self, arrivals: Sequence[Arrival]) -> tuple[int, Enriched]:
        together, size = Enriched(), 0
        for taken, arrival in enumerate(arrivals, 1):
            answer = self._sandbox.call([arrival])
            if isinstance(answer, Fault):
                together.extend(self._condemn(arrival, answer))
                return taken, together
            together.extend(answer[1])
            size += len(arrival.value or b"")
            if is_full(len(together.versions) + len(together.dead_letters), size):
                return taken, together
        return len(arrivals), together

    def _condemn(self, arrival: Arrival, fault: Fault) -> Enriched:
        if isinstance(control := self._sandbox.call(SPECIMENS), Fault):
            raise EveryPageFailsError(
                f"Pages that are known to be good fail too: {control.summary}\n{control.traceback}"
            )
        enriched = self._enricher.give_up(arrival, fault.reason, fault.summary)
        (letter,) = enriched.dead_letters
        if self._streak(letter) > MOST_IN_A_ROW:
            raise EveryPageFailsError(
                f"More than {MOST_IN_A_ROW} pages in a row fail, which looks like a bug. To make "
                "dead letters of them all the same, run `moodtide worker --keep-going`. "
                f"The last is {letter.origin}: {fault.summary}\n{fault.traceback}"
            )
        detail = f"{letter.detail}\n{fault.traceback}".strip()
        log.warning("A page of %s is now a dead letter: %s", letter.origin, detail)
        self._wary_pages = AFTERMATH_PAGES
        return replace(enriched, dead_letters=[structs.replace(letter, detail=detail)])
