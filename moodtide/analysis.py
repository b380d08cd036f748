"""Reads loose texts as the pipeline would, with no service."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from schemas.formats.folding import simplify
from schemas.messages.documents import Document
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.evidence.cues import cues_of, leaning_of
from streams.emotion.evidence.salience import salience_of
from streams.emotion.evidence.typical_cues import FEATURES_AN_EMOTION, features_of
from streams.enrich.analyzer import Analyzer
from streams.text.cleaning import scored_words

MAX_CHARACTERS = 1_000_000  # of one text


def analyze_texts(analyzer: Analyzer, texts: Sequence[str]) -> list[dict[str, Any]]:
    analyses = analyzer.read([Document(id="", posted_at=None, text=text) for text in texts])
    plain = list(map(simplify, texts))
    scores = {at: analysis.score for at, analysis in enumerate(analyses) if analysis.score}
    found = cues_of(
        analyzer.scorer,
        analyzer.segmenter,
        [scored_words("", plain[at]) for at in scores],
        [leaning_of(score.emotion, score.polarity) for score in scores.values()],
    )
    cues = dict(zip(scores, found, strict=True))
    rows: list[dict[str, Any]] = []
    for at, (text, analysis) in enumerate(zip(texts, analyses, strict=True)):
        score = analysis.score
        shares = score.shares if score else None
        rows.append(
            {
                "text": text,
                "language": analysis.language,
                "kind": analysis.kind,
                "words": analyzer.segmenter.words(plain[at]),
                "emotion": score.emotion if score else None,
                "scores": shares and {e: s / SCALE for e, s in zip(EMOTIONS, shares, strict=True)},
                "polarity": score.polarity / SCALE if score else None,
                "salience": salience_of(score) if score else None,
                "cues": cues.get(at, []),
            }
        )
    return rows


def features_in(
    rows: Iterable[Mapping[str, Any]], most: int = FEATURES_AN_EMOTION
) -> list[dict[str, Any]]:
    """The salient features of texts, given their rows from `analyze_texts`."""
    return [feature._asdict() for feature in features_of(rows).best(most)]
