"""`python -m benchmarks.shares DATA`: the figures of docs/shares.md."""

from pathlib import Path

import click
import numpy as np
from numpy.random import Generator

from benchmarks import turns_trials as trials
from benchmarks.labelled_posts import read_labels
from benchmarks.posts import read_posts
from streams.core.arrays import Floats, Integers
from streams.core.labels import EMOTIONS, LABELS_BY_NAME, SCALE
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import LABELLED, SUMS, totals_of
from streams.enrich.analyzer import Analyzer

POSTS = 1000  # of a set
MIXES = 1000
_ONE_HOT = np.eye(len(EMOTIONS))


def score_kept_apart(path: Path, scorer: Scorer) -> tuple[trials.Labelled, list[str]]:
    """Returns the scored posts of the topics that are for measuring only, and each one's topic."""
    rows = [row for row in read_labels("weibo_2026-08") if row["use"] == "measure"]
    texts = {str(row["id"]): row["text"] for row in read_posts(path)}
    read = Analyzer(scorer).read([trials.Post(0, texts[row["id"]]) for row in rows])
    rows = [row for row, one in zip(rows, read, strict=True) if one.score]
    totals = totals_of([one.score for one in read if one.score], scorer.correction)
    labels = np.array([EMOTIONS.index(LABELS_BY_NAME[row["label"]]) for row in rows])
    posts = trials.Labelled(totals, labels, Estimator(scorer.correction))
    return posts, [row["topic"] for row in rows]


def mean_probabilities(totals: Integers) -> Floats:
    means: Floats = totals[..., SUMS][..., 1:] / totals[..., [LABELLED]] / SCALE
    return means


def expected_totals(posts: trials.Labelled, mix: Floats) -> Integers:
    odds = (mix / np.bincount(posts.labels))[posts.labels]
    totals: Integers = np.rint(POSTS * odds @ posts.totals).astype(np.int64)
    return totals


def rises(posts: trials.Labelled) -> tuple[Floats, Floats]:
    """Returns the points by which each emotion's mean probability rises, and its share."""
    calm = _ONE_HOT[posts.labels].mean(axis=0)
    mixes = calm + trials.RISE / (1 - calm[:, None]) * (_ONE_HOT - calm)
    totals = np.array([expected_totals(posts, mix) for mix in (calm, *mixes)])
    plain, shown = (
        100 * np.diag(shares[1:] - shares[0])
        for shares in (mean_probabilities(totals), posts.estimator.means(totals)[:, 1:])
    )
    return plain, shown


def random_sets(chance: Generator, posts: trials.Labelled) -> list[Integers]:
    """Every mix of the six emotions is equally likely. Posts are drawn with replacement."""
    mixes = chance.dirichlet(np.ones(len(EMOTIONS)), MIXES) / np.bincount(posts.labels)
    return [chance.choice(len(posts.labels), POSTS, p=mix[posts.labels]) for mix in mixes]


def show_errors(name: str, posts: trials.Labelled, sets: list[Integers]) -> None:
    totals = np.array([posts.totals[chosen].sum(axis=0) for chosen in sets])
    truth = np.array([_ONE_HOT[posts.labels[chosen]].mean(axis=0) for chosen in sets])
    estimate = posts.estimator.estimate(totals)
    low, high = (edge[:, 1:] for edge in estimate.band)
    plain, shown = (
        100 * np.abs(shares - truth).mean()
        for shares in (mean_probabilities(totals), estimate.means[:, 1:])
    )
    held, width = ((low <= truth) & (truth <= high)).mean(), 100 * (high - low).mean()
    click.echo(f"{name:24}{plain:7.1f}{shown:7.1f}{held:8.1%}{width:7.1f}")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--scorer", "choice", default="builtin", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(data: Path, choice: str, seed: int) -> None:
    """DATA holds emotion/smp2020_{usual,virus}_eval.jsonl.gz and posts/weibo_2026-08.jsonl.gz."""
    scorer, chance = load_scorer(choice, Path()), np.random.default_rng(seed)
    if not scorer.knows_emotions:
        raise click.ClickException(f"{scorer.name} scores polarity only, and so has no shares.")
    labelled = {
        name: trials.score_labelled(data / f"emotion/smp2020_{name}_eval.jsonl.gz", scorer)
        for name in ("usual", "virus")
    }
    labelled["2026"], topics = score_kept_apart(data / "posts/weibo_2026-08.jsonl.gz", scorer)

    click.echo("Points shown for a rise of 20 (target: 15 to 25 on usual and virus)")
    click.echo(f"{'':13}{''.join(f'{emotion:>9}' for emotion in EMOTIONS)}")
    for name, posts in labelled.items():
        for method, points in zip(("plain", "shown"), rises(posts), strict=True):
            click.echo(f"{name:7}{method:6}{''.join(f'{one:9.1f}' for one in points)}")

    click.echo("\nMean error of a share, in points (targets: 3 on usual, 4 on virus, 5 on 2026),")
    click.echo("how often its band held the labelled share (target: 90%), and the band's width")
    click.echo(f"{'':24}{'plain':>7}{'shown':>7}{'held':>8}{'width':>7}")
    for name, posts in labelled.items():
        show_errors(f"{name}, random mixes", posts, random_sets(chance, posts))
        show_errors(f"{name}, as it is", posts, [np.arange(len(posts.labels))])
    each = [np.flatnonzero(np.array(topics) == topic) for topic in sorted(set(topics))]
    show_errors(f"2026, {len(each)} topics in turn", labelled["2026"], each)
    click.echo(f"Scored by {scorer.name}. `plain` is the mean probability.")


if __name__ == "__main__":
    main()
