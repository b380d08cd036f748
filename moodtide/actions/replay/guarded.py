"""Analyses stored texts in a sandbox, where one that crashes or hangs it costs only itself."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Event

from producers.sources.sandbox.deadline import Allow
from producers.sources.sandbox.faults import Fault
from producers.sources.sandbox.parent import Sandbox
from producers.sources.sandbox.sifting import EveryPageFailsError, check_specimen, sift
from streams.emotion.scoring.scorer import Scorer
from streams.enrich.analyzer import Analysis, Text
from streams.enrich.enricher import Enricher
from streams.enrich.specimens import SPECIMEN_DOCUMENT
from streams.enrich.triage import EnricherSpec


class GuardedAnalyzer:
    def __init__(self, spec: EnricherSpec, scorer: Scorer, stop: Event) -> None:
        self.model = scorer.name
        self._sandbox = Sandbox(partial(_make, spec.maker(scorer)), stop)

    def read(self, texts: Sequence[Text]) -> Sequence[Analysis | Fault]:
        """Raises `EveryPageFailsError` if the code is at fault, and not a text."""
        if not isinstance(answer := self._sandbox.call(texts), Fault):
            return answer
        check_specimen(self._sandbox, [SPECIMEN_DOCUMENT])
        answers = sift(self._sandbox, [[text] for text in texts], bool)
        if answers is None:
            raise EveryPageFailsError(
                f"Nearly every stored text fails, which looks like a bug: {answer.detail}"
            )
        return [one if isinstance(one, Fault) else one[0] for one in answers]

    def close(self) -> None:
        self._sandbox.close()


def _make(maker: Callable[[], Enricher]) -> Callable[[Sequence[Text], Allow], list[Analysis]]:
    enricher = maker()

    def read_in_time(texts: Sequence[Text], allow: Allow) -> list[Analysis]:
        size = sum(len(f"{one.title}{one.text}{one.quoted}".encode()) for one in texts)
        return list(enricher.analyses(texts, size, allow))

    return read_in_time
