"""`python -m benchmarks.audit [POSTS]`: the figures of docs/audit.md."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.posts import read_posts
from schemas.formats.folding import simplify
from streams.core.arrays import Floats, Places
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.audit.readings import reading_of
from streams.emotion.scoring.loading import builtin_scorer
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import FROM_SHARES, totals_of
from streams.text.cleaning import own_words

LABELS = Path(__file__).parent / "labels" / "weibo_2026-08.tsv"
MIX = (0.3, 0.25, 0.1, 0.02, 0.03, 0.3)


class Watch(NamedTuple):
    """Documents whose every label is known."""

    labels: Places
    scores: Floats
    shown: Floats


class Outcome(NamedTuple):
    """Over many audits. An error is the mean of the six shares', in points."""

    covered: Floats  # for each figure, how often its band held the truth
    margin: float
    corrected: float  # how often
    error_before: float
    error_after: float
    error_of_the_sample: float  # if its labelled shares were simply shown


def invented_watch(misread: float, documents: int = 20_000, seed: int = 0) -> Watch:
    """A calibrated model, except that it takes this part of the anger for joy."""
    chance = np.random.default_rng(seed)
    scores = chance.dirichlet(MIX, documents)
    labels = (scores.cumsum(axis=1)[:, :-1] < chance.random((documents, 1))).sum(axis=1)
    scores[:, :2] += misread * scores[:, [1]] * [1, -1]
    return Watch(labels, scores, FROM_SHARES @ scores.mean(axis=0))


def audits(watch: Watch, size: int, times: int, seed: int = 0) -> Outcome:
    chance, labels, scores = np.random.default_rng(seed), np.eye(len(EMOTIONS)), watch.scores
    truth, mean = FROM_SHARES @ labels[watch.labels].mean(axis=0), scores.mean(axis=0)
    covered, rest, no_drift = [], [], np.zeros_like(truth)
    for _ in range(times):
        drawn = chance.choice(len(scores), size, replace=False)
        reading = reading_of(watch.labels[drawn], scores[drawn], mean, len(scores))
        (low, high), adjustment = reading.band, reading.adjustment(watch.shown, no_drift)
        after = Estimator(adjustment=adjustment).adjusted_means(watch.shown)
        plain = labels[watch.labels[drawn]].mean(axis=0)
        errors = (
            100 * np.abs(shares - truth[1:]).mean()
            for shares in (watch.shown[1:], after[1:], plain)
        )
        covered.append((low <= truth) & (truth <= high))
        rest.append((50 * (high - low)[1:].max(), bool(adjustment), *errors))
    return Outcome(np.mean(covered, axis=0), *np.mean(rest, axis=0).tolist())


def real_watches(posts: Path) -> Iterator[tuple[str, Watch]]:
    """All the topics labelled for calibration, and the third of them that is richest in sadness."""
    with LABELS.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["use"] == "calibrate"]
    texts = {post["id"]: post["text"] for post in read_posts(posts)}
    rows = [row | {"text": said} for row in rows if (said := own_words(simplify(texts[row["id"]])))]
    scorer = builtin_scorer()
    scores = scorer.score([row["text"] for row in rows])
    totals, shares = totals_of(scores, scorer.correction), np.array([s.shares for s in scores])
    labels = np.array([EMOTIONS.index(row["label"]) for row in rows])
    _, topics = np.unique([row["topic"] for row in rows], return_inverse=True)
    sadness = np.bincount(topics, labels == EMOTIONS.index("sadness")) / np.bincount(topics)
    saddest = np.isin(topics, np.argsort(-sadness, kind="stable")[: len(sadness) // 3])
    for name, chosen in (("real, all topics", topics >= 0), ("real, sad topics", saddest)):
        shown = Estimator(scorer.correction).means(totals[chosen].sum(axis=0))
        yield f"{name} ({chosen.sum():,})", Watch(labels[chosen], shares[chosen] / SCALE, shown)


@click.command()
@click.argument("posts", required=False, type=click.Path(exists=True, path_type=Path))
def main(posts: Path | None) -> None:
    """POSTS is the gzipped JSON Lines of August 2026 whose ids benchmarks/labels holds."""
    watches = [(f"invented, {part:.0%} misread", invented_watch(part)) for part in (0, 0.2, 0.5)]
    click.echo("watch\tlabels\tcovered\tat worst\twidest\tcorrected\tbefore\tafter\tsample alone")
    for name, watch in [*watches, *(real_watches(posts) if posts else ())]:
        for size in (100, 400):
            covered, margin, corrected, *errors = audits(watch, size, 2000)
            cells = f"{covered.mean():.1%}", f"{covered.min():.1%}", f"±{margin:.1f}"
            points = (f"{error:.2f}" for error in errors)
            click.echo("\t".join((name, str(size), *cells, f"{corrected:.0%}", *points)))


if __name__ == "__main__":
    main()
