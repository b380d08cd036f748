"""`python -m benchmarks.onsets DATA`: the figures of docs/alerts.md.

A lookout judges the hours that end every five minutes. Each is judged by earlier ones alone, so
twelve passes over a whole history, one for each offset, see just what it would have seen.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

import click
import numpy as np
from numpy.random import Generator

from benchmarks import turns_trials as trials
from benchmarks.events import Post, analyzed, events_in
from benchmarks.posts import read_posts
from streams.core.arrays import Floats, Integers
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.loading import builtin_scorer
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import TOTALS
from streams.emotion.similarity.normalized import MOOD
from streams.events.episodes import NEAR
from streams.events.onsets import HOUR, Hours, Surge, find_surges

STEPS = 12  # 5-minute buckets in an hour
PERIOD, RISE = 130, 6  # hours from one planted rise to the next, and of each
TRIALS = 20
CALM_DAYS = 200
EVENT_TRIALS, EVENT_POOL, OTHERS_AN_HOUR = 10, 20_000, 100
WATCHED = ("手机壳", "手机", "电影", "孩子", "医院", "七夕")


def surges_in(buckets: Integers) -> list[Surge]:
    """`buckets` has the totals of every five minutes from time 0."""
    found: list[Surge] = []
    estimator = Estimator(builtin_scorer().correction)
    for offset in range(STEPS):
        count = (len(buckets) - offset) // STEPS
        totals = buckets[offset : offset + count * STEPS].reshape(count, STEPS, -1).sum(axis=1)
        end = (offset + count * STEPS) * HOUR // STEPS
        found += find_surges(Hours(end, np.arange(-count, 0), totals, estimator))
    return sorted(found, key=lambda surge: surge.span[1])


def alerts_in(buckets: Integers) -> list[Surge]:
    """The first surge of each run."""
    alerts, until = [], -NEAR * HOUR - 1
    for surge in surges_in(buckets):
        if surge.span[0] > until + NEAR * HOUR:
            alerts.append(surge)
        until = surge.span[1]
    return alerts


def dealt(
    chance: Generator, totals: Integers, rates: Floats, odds: Floats | None = None
) -> Integers:
    """Buckets of posts drawn at random, as many as `rates` says on average."""
    ends = np.append(0, chance.poisson(rates).cumsum())
    running = totals[chance.choice(len(totals), ends[-1] + 1, p=odds)].cumsum(axis=0)
    buckets: Integers = np.diff(running[ends], axis=0)
    return buckets


def delays(make: Callable[[], Integers], series: str) -> Floats:
    """Minutes from the start of each trial's rise, in its last hours, to the first alert."""
    surges = surges_in(np.concatenate([make() for _ in range(TRIALS)]))
    seen = np.array([0, *(surge.span[1] for surge in surges if surge.turn.series == series)])
    starts = (np.arange(1, TRIALS + 1) * PERIOD - RISE) * HOUR
    waits = [seen[(seen > start) & (seen <= start + RISE * HOUR)] - start for start in starts]
    return np.array([wait[0] / 60 if len(wait) else np.nan for wait in waits])


def emotion_delays(chance: Generator, posts: trials.Labelled, emotion: str, rate: int) -> Floats:
    ours = posts.labels == EMOTIONS.index(emotion)
    share, risen = ours.mean(), ours.mean() + trials.RISE
    odds = np.where(ours, risen / share, (1 - risen) / (1 - share)) / len(ours)
    rates = np.full(PERIOD * STEPS, rate / STEPS)
    calm, rise = rates[: -RISE * STEPS], rates[-RISE * STEPS :]
    return delays(
        lambda: np.concatenate(
            [dealt(chance, posts.totals, calm), dealt(chance, posts.totals, rise, odds)]
        ),
        emotion,
    )


def volume_delays(chance: Generator, totals: Integers, rate: int, risen: int) -> Floats:
    rates = np.repeat([rate, risen], [(PERIOD - RISE) * STEPS, RISE * STEPS]) / STEPS
    return delays(lambda: dealt(chance, totals, rates), "volume")


def show_delays(label: str, minutes: Floats) -> None:
    found = minutes[np.isfinite(minutes)]
    middle, late = np.percentile(found, [50, 90]) if len(found) else (np.nan, np.nan)
    click.echo(f"{label:44}{len(found) / len(minutes):5.0%}{middle:8.0f}{late:6.0f}")


def show_planted(chance: Generator, labelled: Mapping[str, trials.Labelled]) -> None:
    click.echo(f"{'Planted for 6 hours; delays in minutes':44}found  median   90%")
    for name, posts in labelled.items():
        for rate in (30, 100):
            each = [emotion_delays(chance, posts, emotion, rate) for emotion in MOOD]
            show_delays(f"20 points of an emotion, {name}, {rate} an hour", np.concatenate(each))
    for rate, risen in ((1, 10), (2, 30), (20, 60), (100, 200)):
        minutes = volume_delays(chance, labelled["usual"].totals, rate, risen)
        show_delays(f"Volume from {rate} to {risen} an hour", minutes)


def event_delay(
    chance: Generator, pool: Sequence[Post], rate: int, risen: int, odds: Floats | None = None
) -> float:
    """As `delays`, for the detector of events. The watch lies in a steady stream of other posts."""
    origin = pool[0].document.posted_at
    start, end = origin + (PERIOD - RISE) * HOUR, origin + PERIOD * HOUR
    stretches = (
        (origin, end, OTHERS_AN_HOUR, None, ()),
        (origin, start, rate, None, ("w",)),
        (start, end, risen, odds, ("w",)),
    )
    posts: list[Post] = []
    for since, until, hourly, weights, watches in stretches:
        times = chance.integers(since, until, chance.poisson(hourly * (until - since) // HOUR))
        for time, at in zip(times, chance.choice(len(pool), len(times), p=weights), strict=True):
            posts.append(pool[at].at(int(time), f"-{len(posts)}")._replace(watches=watches))
    found = (one.detected_at - start for one in events_in(posts, "w") if one.detected_at > start)
    return min(found, default=np.nan) / 60


def show_events(chance: Generator, pool: Sequence[Post]) -> None:
    click.echo("\nThe same rises as events, with anger planted by the model's own labels")
    angry = np.array([post.emotion == "anger" for post in pool])
    share = angry.mean()
    odds = np.where(angry, 1 + trials.RISE / share, 1 - trials.RISE / (1 - share)) / len(pool)
    for label, rate, risen, weights in (
        ("20 points of anger, 100 an hour", 100, 100, odds),
        ("20 points of anger, 30 an hour", 30, 30, odds),
        ("Volume from 1 to 10 an hour", 1, 10, None),
        ("Volume from 100 to 200 an hour", 100, 200, None),
    ):
        each = [event_delay(chance, pool, rate, risen, weights) for _ in range(EVENT_TRIALS)]
        show_delays(label, np.array(each))


def show_false(chance: Generator, totals: Integers, by_hour: Floats) -> None:
    click.echo(f"\nAlerts in {CALM_DAYS} days of shuffled August posts, with their daily rhythm")
    for rate in (5, 30, 100):
        day = np.repeat(by_hour / by_hour.mean() * rate / STEPS, STEPS)
        days = np.concatenate([dealt(chance, totals, day) for _ in range(CALM_DAYS)])
        click.echo(f"{rate:4} an hour: {len(alerts_in(days))}")


def show_real(posts: Sequence[trials.Post], totals: Integers) -> None:
    click.echo("\nOnsets in the August posts, in their own order")
    times = np.array([post.time for post in posts])
    origin = times.min() - times.min() % HOUR
    for word in ("", *WATCHED):
        chosen = np.array([word in post.text for post in posts])
        buckets = np.zeros(((times.max() - origin) * STEPS // HOUR + 1, len(TOTALS)), np.int64)
        np.add.at(buckets, (times[chosen] - origin) * STEPS // HOUR, totals[chosen])
        told = [
            f"{datetime.fromtimestamp(origin + span[1], trials.ZONE):%d %H:%M} {turn.series}"
            for span, turn in alerts_in(buckets)
        ]
        click.echo(f"{word or 'all'}, {chosen.sum():,} posts: {len(told)}: {', '.join(told)}")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(data: Path, seed: int) -> None:
    """DATA holds emotion/smp2020_{usual,virus}_eval.jsonl.gz and posts/weibo_2026-08.jsonl.gz."""
    scorer, chance = builtin_scorer(), np.random.default_rng(seed)
    labelled = {
        name: trials.score_labelled(data / f"emotion/smp2020_{name}_eval.jsonl.gz", scorer)
        for name in ("usual", "virus")
    }
    show_planted(chance, labelled)
    posts = trials.read_dated(data / "posts/weibo_2026-08.jsonl.gz")
    august = trials.score_dated(posts, scorer)
    by_hour = np.bincount([trials.HOURS.number(post.time) % 24 for post in posts])
    show_false(chance, august, by_hour.astype(np.float64))
    show_real(posts, august)
    rows = read_posts(data / "posts/weibo_2026-08.jsonl.gz")
    show_events(chance, analyzed([rows[at] for at in chance.permutation(len(rows))[:EVENT_POOL]]))


if __name__ == "__main__":
    main()
