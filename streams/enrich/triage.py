"""Finds the page, row or post that crashes or hangs a worker, and makes it a dead letter.

Pages are enriched in the worker's own process, which is quickest, until something goes wrong. Then
they go through a sandbox one by one for a while. Suspicion thus costs only time: a page is
condemned only if it fails again and again in the sandbox, where good pages pass. Even then,
its rows or posts are tried one by one, and those that pass are kept.
"""

import logging
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from producers.sources.sandbox.deadline import Allow, Deadline
from producers.sources.sandbox.faults import FAULTS, HANG, Fault, raised
from producers.sources.sandbox.parent import Sandbox
from producers.sources.sandbox.sifting import (
    MOST_IN_A_ROW,
    EveryPageFailsError,
    check_specimen,
    sift,
)
from schemas.errors import SettingsError
from schemas.messages.pages import DeadLetter
from schemas.settings.project import AnalysisSettings
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.scoring.small import SmallScorer
from streams.enrich.analyzer import Analyzer
from streams.enrich.enricher import Arrival, Enriched, Enricher, is_full
from streams.enrich.pieces import joined, pieces_of
from streams.enrich.specimens import SPECIMENS

# How many pages go through the sandbox after a suspicion, and after a bad page.
SUSPECT_PAGES = 200
AFTERMATH_PAGES = 5000
# The rows of one page must be sifted before Kafka takes the worker for stuck.
MOST_HANGS = 10
MOST_DEATHS = 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class EnricherSpec:
    """What makes an `Enricher`, in the worker or in its sandbox."""

    generation: int
    settings: AnalysisSettings
    salt: bytes
    withdrawn: frozenset[str]
    folder: Path  # the project's

    def enricher(self, scorer: Scorer) -> Enricher:
        analyzer = Analyzer(scorer, self.settings.vocabulary)
        return Enricher(self.generation, self.settings, analyzer, self.salt, self.withdrawn)

    def maker(self, scorer: Scorer) -> Callable[[], Enricher]:
        """For a sandbox, which loads a large model by itself."""
        return partial(self._load, scorer.name, scorer if isinstance(scorer, SmallScorer) else None)

    def _load(self, model: str, scorer: Scorer | None) -> Enricher:
        scorer = scorer or load_scorer(self.settings.emotion.scorer, self.folder)
        if scorer.name != model:
            raise SettingsError(f"The emotion model is now {scorer.name}, and no longer {model}.")
        return self.enricher(scorer)


class Triage:
    """`streak` counts the different bad pages in a row that end with a letter's."""

    def __init__(
        self, spec: EnricherSpec, scorer: Scorer, streak: Callable[[DeadLetter], int], stop: Event
    ) -> None:
        self.quick = scorer.quick
        self._enricher = spec.enricher(scorer)
        self.analyzer = self._enricher.analyzer
        self._streak, self._stop = streak, stop
        self._deadline = Deadline(sys.stderr.fileno())
        self._sandbox = Sandbox(partial(_make, spec.maker(scorer)), stop)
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
        check_specimen(self._sandbox, SPECIMENS)
        enriched = self._salvage(arrival) or self._give_up(arrival, fault)
        if letter := next((one for one in enriched.dead_letters if one.reason in FAULTS), None):
            what = f"{letter.item} of" if letter.item else "a page of"
            log.warning("Made a dead letter of %s %s: %s", what, letter.origin, letter.detail)
        self._wary_pages = AFTERMATH_PAGES
        return enriched

    def _salvage(self, arrival: Arrival) -> Enriched | None:
        """Keeps the page's good rows or posts. None if it is the whole page that fails."""
        pieces = pieces_of(arrival, self._enricher.settings, self._stop)
        if len(pieces) < 2:
            return None
        questions = [[piece] for _, piece in pieces]
        answers = sift(self._sandbox, questions, lambda one: one[1].versions, _is_bearable)
        if answers is None:
            return None
        together = joined(
            self._enricher.give_up(piece, one, item) if isinstance(one, Fault) else one[1]
            for (item, piece), one in zip(pieces, answers, strict=True)
        )
        return together if together.versions else None

    def _give_up(self, arrival: Arrival, fault: Fault) -> Enriched:
        enriched = self._enricher.give_up(arrival, fault)
        (letter,) = enriched.dead_letters
        if self._streak(letter) > MOST_IN_A_ROW:
            raise EveryPageFailsError(
                f"More than {MOST_IN_A_ROW} pages in a row fail, which looks like a bug. To make "
                "dead letters of them all the same, run `moodtide worker --keep-going`. "
                f"The last is {letter.origin}: {fault.detail}"
            )
        return enriched


def _make(
    maker: Callable[[], Enricher],
) -> Callable[[Sequence[Arrival], Allow], tuple[int, Enriched]]:
    return maker().enrich_some


def _is_bearable(faults: list[Fault]) -> bool:
    if not faults[-1].fatal:
        return True
    hangs = sum(fault.reason == HANG for fault in faults)
    return hangs <= MOST_HANGS and sum(fault.fatal for fault in faults) <= MOST_DEATHS
