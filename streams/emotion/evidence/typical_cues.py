"""Salient features: the cues most typical of each emotion among some documents."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from streams.core.labels import EMOTIONS
from streams.emotion.evidence.cues import leaning_of, stem_of

FEATURES_AN_EMOTION = 10  # unless told
LEANINGS = (*EMOTIONS, "positive", "negative")
_FEWEST_DOCUMENTS = 2  # that have a feature


class Feature(NamedTuple):
    emotion: str  # one of LEANINGS
    cue: str
    documents: int  # of that emotion, that have the cue
    share: float  # those among all that were read of that emotion


class Features:
    """Counts the cues of documents, to tell which are most typical of each emotion."""

    def __init__(self) -> None:
        self.sampled: int | None = None  # the documents chosen among, if not all were
        self._documents: Counter[str] = Counter()
        self._cues: dict[str, Counter[str]] = {leaning: Counter() for leaning in LEANINGS}

    def add(self, leaning: str, cues: Iterable[str]) -> None:
        self._documents[leaning] += 1
        self._cues[leaning].update({stem_of(cue): cue for cue in cues}.values())

    def best(self, most: int) -> list[Feature]:
        """Returns each emotion's best cues.

        A cue ranks by the emotion's documents that have it, times their share of all that do.
        """
        merged = self._merged()
        everywhere = sum(merged.values(), Counter[str]())
        return [
            Feature(leaning, cue, cues[cue], round(cues[cue] / self._documents[leaning], 6))
            for leaning, cues in merged.items()
            for cue in sorted(
                (cue for cue in cues if cues[cue] >= _FEWEST_DOCUMENTS),
                key=lambda cue: (-(cues[cue] ** 2) / everywhere[cue], cue),
            )[:most]
            if leaning != "neutral"
        ]

    def _merged(self) -> dict[str, Counter[str]]:
        """太可怕 and 好可怕 are 可怕. 太平洋, with no other form beside it, stays as it is."""
        forms = Counter(map(stem_of, set[str]().union(*self._cues.values())))
        merged: dict[str, Counter[str]] = {leaning: Counter() for leaning in LEANINGS}
        for leaning, cues in self._cues.items():
            for cue, documents in cues.items():
                merged[leaning][stem_of(cue) if forms[stem_of(cue)] > 1 else cue] += documents
        return merged


def features_of(rows: Iterable[Mapping[str, Any]]) -> Features:
    """Counts the cues of rows that have an `emotion`, a `polarity` and `cues`."""
    features = Features()
    for row in rows:
        if row["polarity"] is not None and row["cues"] is not None:
            features.add(leaning_of(row["emotion"], row["polarity"]), row["cues"])
    return features
