"""Adds up the scores of a span's documents."""

from collections.abc import Sequence
from typing import NamedTuple

from streams.core.grid import Span
from streams.core.labels import EMOTIONS
from streams.emotion.series.buckets import MEANS
from streams.emotion.series.estimator import estimate_means, known
from streams.store.clickhouse import Database
from streams.watches.coverage import among
from streams.watches.selection import Selection

_SHARES = ", ".join(f"toInt64(sum(shares[{place}]))" for place, _ in enumerate(EMOTIONS, 1))


class MoodSums(NamedTuple):
    """Scores are in the fixed point of `labels.SCALE`."""

    documents: int = 0
    scored: int = 0
    labelled: int = 0  # those with a score for each emotion too
    speakers: int = 0  # of the scored: their distinct authors or wordings, whichever are fewer
    polarity: int = 0
    polarity_squares: int = 0
    shares: Sequence[int] = ()

    @property
    def means(self) -> dict[str, float | None]:
        """The mean polarity and each emotion's share, by their names in MEANS."""
        sums = [self.polarity, *(self.shares or [0] * len(EMOTIONS))]
        means = estimate_means(self.scored, self.labelled, sums)
        return dict(zip(MEANS, known(means), strict=True))


def moods_by_kind(
    database: Database, selection: Selection, span: Span, ids: Sequence[str] = ()
) -> dict[str, MoodSums]:
    """`ids`, which must fit in one parameter, narrow the selection."""
    rows = database.rows(
        f"""
        SELECT kind, count(), countIf(scored), countIf(notEmpty(shares)),
            least(
                uniqExactIf(if(author = 0, cityHash64(id), author), scored),
                uniqExactIf(cityHash64(title_cut, body_cut), scored)
            ),
            sum(polarity), sum(toInt64(polarity) * polarity), [{_SHARES}]
        FROM {selection.merged_during(span)} AND {among(ids)} GROUP BY kind
        """,
        ids=list(ids),
        **selection.parameters,
    )
    return {kind: MoodSums(*sums) for kind, *sums in rows}
