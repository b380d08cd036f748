"""`python -m benchmarks.turns DATA`: the figures of docs/turns.md."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from time import process_time

import click
import numpy as np

from benchmarks import turns_trials as trials
from streams.core.arrays import Floats, Integers
from streams.core.grid import Grain, Grid
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.series.estimator import Estimator
from streams.events.episodes import Episode

PLANTED_TRIALS = 150
PLATEAU_TRIALS = 25
PLATEAU_BUCKETS = 24
SHUFFLED_BUCKETS = 20_000
RHYTHM_DAYS: dict[Grain, int] = {"5m": 14, "1h": 100}
DAY_SPREADS = (0.1, 0.3)
RHYTHM_VOLUMES = (30, 300, 3000, 300_000)


def show_planted(labelled: Mapping[str, trials.Labelled], seed: int) -> None:
    click.echo(f"A 20-point rise for 6 buckets of 100 posts, {PLANTED_TRIALS} trials a row")
    click.echo(f"{'':16}{'found':>8}{'once':>8}{'crossed':>9}{'shows as':>10}  (target: 95% found)")
    chance = np.random.default_rng(seed)
    plateaus = []
    for name, posts in labelled.items():
        for emotion in EMOTIONS:
            rise = trials.plant(chance, posts, emotion, PLANTED_TRIALS)
            figures = f"{rise.found:8.1%}{rise.once:8.1%}{rise.crossed:9.1%}{rise.points:10.1f}"
            click.echo(f"{name:6}{emotion:10}{figures}")
            plateaus.append(trials.plant(chance, posts, emotion, PLATEAU_TRIALS, PLATEAU_BUCKETS))
    found, once = np.mean([(rise.found, rise.once) for rise in plateaus], axis=0)
    click.echo(f"For {PLATEAU_BUCKETS} buckets: {found:.1%} found, {once:.1%} once")


def show_shuffled(pools: Mapping[str, Integers], estimator: Estimator, seed: int) -> None:
    click.echo("\nShuffled: turns per 1,000 buckets in the worst series (target: at most 1)")
    chance = np.random.default_rng(seed)
    for name, totals in pools.items():
        for posts in (5, 100):
            turns = trials.shuffled_turns(chance, totals, estimator, posts, SHUFFLED_BUCKETS)
            worst, together = (
                1000 * count / SHUFFLED_BUCKETS
                for count in (max(turns.values(), default=0), turns.total())
            )
            click.echo(f"{name:7}{posts:4} a bucket: {worst:.2f}, all eight series {together:.2f}")


def show_rhythms(real: Floats, seed: int) -> None:
    click.echo(f"\nTurns of volume at {RHYTHM_VOLUMES} posts a day (target: none)")
    hours = np.arange(24)
    shapes = {
        "August's hours": real,
        "sine": 1 + 0.9 * np.sin(hours * np.pi / 12),
        "office hours": 1.0 * ((hours >= 9) & (hours < 18)),
        "evening spike": 1.0 + 20 * (hours == 20),
    }
    chance = np.random.default_rng(seed)
    for name, shape in shapes.items():
        for grain, days in RHYTHM_DAYS.items():
            turns = [trials.rhythm_turns(chance, shape, n, grain, days) for n in RHYTHM_VOLUMES]
            click.echo(f"{name:15}{grain} for {days:3} days: {turns}")


def show_days(posts: trials.Labelled, seed: int) -> None:
    chance = np.random.default_rng(seed)
    click.echo(f"\nA 20-point rise for one day of 300 posts, {PLANTED_TRIALS} trials each")
    for emotion in EMOTIONS:
        rise = trials.plant(chance, posts, emotion, PLANTED_TRIALS, 1, trials.DAYS)
        click.echo(f"{emotion:10}{rise.found:8.1%} found{rise.crossed:8.1%} crossed")
    click.echo(f"False turns in {SHUFFLED_BUCKETS:,} days")
    for count in (30, 300):
        pool = posts.totals, posts.estimator
        turns = trials.shuffled_turns(chance, *pool, count, SHUFFLED_BUCKETS, trials.DAYS)
        uneven = [trials.uneven_turns(chance, count, s, SHUFFLED_BUCKETS) for s in DAY_SPREADS]
        click.echo(f"{count:4} a day: {turns.total()} shuffled, {uneven} at spreads {DAY_SPREADS}")


def show_episodes(episodes: list[Episode], days: int) -> None:
    by_day = Counter(Grid("1d", trials.ZONE).number(episode.time) for episode in episodes)
    click.echo(
        f"\nAugust by the hour: {len(episodes)} episodes in {days} days, "
        f"{max(by_day.values(), default=0)} on the busiest (target: at most 4 a day)"
    )


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--scorer", "choice", default="builtin", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(data: Path, choice: str, seed: int) -> None:
    """DATA holds emotion/smp2020_{usual,virus}_eval.jsonl.gz and posts/weibo_2026-08.jsonl.gz."""
    scorer = load_scorer(choice, Path())
    labelled = {
        name: trials.score_labelled(data / f"emotion/smp2020_{name}_eval.jsonl.gz", scorer)
        for name in ("usual", "virus")
    }
    show_planted(labelled, seed)
    show_days(labelled["usual"], seed)
    posts = trials.read_dated(data / "posts/weibo_2026-08.jsonl.gz")
    august = trials.score_dated(posts, scorer)
    estimator = Estimator(scorer.correction)
    pools = {name: of.totals for name, of in labelled.items()} | {"August": august}
    show_shuffled(pools, estimator, seed)
    by_hour = np.bincount([trials.HOURS.number(post.time) % 24 for post in posts])
    show_rhythms(by_hour.astype(np.float64), seed)
    days = {Grid("1d", trials.ZONE).number(post.time) for post in posts}
    show_episodes(trials.episodes_of(posts, august, estimator), len(days))
    click.echo(f"Scored by {scorer.name}; {process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
