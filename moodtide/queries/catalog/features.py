"""List the cues most typical of each emotion.

Neutral has none. The limit is for each emotion: 10 unless told.
"""

from collections.abc import Iterator, Sequence

from moodtide.queries.catalog.posts import PostFilters, evidence_for, why_no_posts
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.results import Results
from moodtide.terminal import counted
from schemas.errors import InputError
from streams.emotion.evidence.typical_cues import FEATURES_AN_EMOTION

_NONE_SHARED = "No two posts of one emotion share a cue in this range."


class FeatureRow(Row, frozen=True, kw_only=True):
    emotion: str
    cue: str
    documents: int
    share: float


@query(PostFilters, FeatureRow)
def features(results: Results, request: PostFilters) -> Answer[FeatureRow]:
    def notes(rows: Sequence[FeatureRow]) -> Iterator[str]:
        if not rows:
            yield why_no_posts(results, request) or _NONE_SHARED

    if request.emotion == "neutral":
        raise InputError("Neutral is the lack of an emotion, and has no salient features.")
    selection = request.selection
    found = evidence_for(results, selection).features(selection, request.given_span)
    best = found.best(request.limit or FEATURES_AN_EMOTION)
    answer = Answer(FeatureRow, [FeatureRow(**one._asdict()) for one in best], notes=notes)
    if found.sampled:
        answer.warnings.append(
            "The range is large, so its features come from a repeatable sample of its hours, "
            f"which hold {counted(found.sampled, 'document')}."
        )
    return answer
