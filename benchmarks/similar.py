"""`python -m benchmarks.similar LABELLED`: the figures of docs/similar.md."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from time import process_time

import click
import numpy as np

from benchmarks.similar_histories import FIRST_HOUR, GRID, SHAPES, Planted, Posts
from streams.emotion.similarity.leads import Lead, find_lead
from streams.emotion.similarity.normalized import MOOD, NormalizedSeries, normalize
from streams.emotion.similarity.similar import Target, find_similar

STRETCH = 1.3
HEIGHT = 0.3
_SLOT = 60  # hours that hold one episode
_CASES = [
    (100, 0.3, False),
    (100, 0.2, False),
    (20, 0.3, False),
    (100, 0.3, True),
    (500, 0.3, True),
]
_LEAD_HOURS = 14 * 24


def first_result(posts: Posts, seed: int, volume: int, height: float, look_alikes: bool) -> str:
    """What comes first: the "planted" copy, a "decoy", or "nothing" that was planted.

    Four decoys have the target's shape in the other emotions, and four neither its shape nor its
    emotion. `look_alikes` adds four with its emotion in the other shapes.
    """
    random = np.random.default_rng(seed)
    emotion, *emotions = random.permutation(MOOD).tolist()
    shape, *shapes = random.permutation(list(SHAPES)).tolist()
    decoy_kinds = [(other, shape) for other in emotions] + list(zip(emotions, shapes, strict=True))
    decoy_kinds += [(emotion, other) for other in shapes if look_alikes]
    kinds = [(emotion, shape)] * 2 + decoy_kinds
    length = int(random.integers(16, 31))
    lengths = length * np.array(
        [1, STRETCH, *random.uniform(1 / STRETCH, STRETCH, len(decoy_kinds))]
    )
    heights = height * np.array([1, *random.uniform(0.8, 1.2, len(kinds) - 1)])
    starts = _SLOT * random.permutation(len(lengths)) + random.integers(20, size=len(lengths))
    target, copy, *decoys = episodes = [
        Planted(*kinds[n], int(starts[n]), round(lengths[n]), heights[n])
        for n in range(len(starts))
    ]
    course = _course(posts, random, _SLOT * len(episodes), volume, episodes)
    for match in find_similar(Target(course, target.start, target.end), course, 1):
        for episode in (copy, *decoys):
            shared = min(match.end, episode.end) - max(match.start, episode.start)
            if 2 * shared >= max(match.end - match.start, episode.length):
                return "planted" if episode is copy else "decoy"
    return "nothing"


def lead_found(posts: Posts, seed: int, volume: int, lead: int | None) -> Lead | None:
    """Two watches have four episodes each: the same `lead` hours apart, or else unrelated ones."""
    random = np.random.default_rng(seed)

    def episodes() -> list[Planted]:
        slots = random.permutation(7)[:4]
        return [
            Planted(
                str(random.choice(MOOD)),
                str(random.choice(list(SHAPES))),
                int(12 + 44 * slot + random.integers(20)),
                int(random.integers(10, 25)),
                HEIGHT * random.uniform(0.8, 1.2),
            )
            for slot in slots
        ]

    first = episodes()
    second = episodes() if lead is None else [replace(e, start=e.start + lead) for e in first]
    return find_lead(*(_course(posts, random, _LEAD_HOURS, volume, e) for e in (first, second)))


def _course(
    posts: Posts, random: np.random.Generator, hours: int, volume: int, episodes: list[Planted]
) -> NormalizedSeries:
    buckets = posts.history(random, hours, volume, episodes)
    return normalize(buckets, GRID, range(FIRST_HOUR, FIRST_HOUR + hours), MOOD)


def _report_search(posts: Posts, trials: int) -> None:
    for case in _CASES:
        volume, height, look_alikes = case
        firsts = Counter(first_result(posts, seed, *case) for seed in range(trials))
        shares = ", ".join(f"{name} {count / trials:.1%}" for name, count in firsts.most_common())
        among = ", among look-alikes" if look_alikes else ""
        click.echo(f"First result, {volume} posts an hour, a rise of {height:.0%}{among}: {shares}")


def _report_leads(posts: Posts, trials: int) -> None:
    for volume in (100, 20):
        leads = [seed % 17 - 8 for seed in range(trials)]
        found = [lead_found(posts, seed, volume, lead) for seed, lead in enumerate(leads)]
        misses = [
            abs(one.buckets - lead)
            for one, lead in zip(found, leads, strict=True)
            if one and one.clear
        ]
        unrelated = [lead_found(posts, seed, volume, None) for seed in range(trials)]
        click.echo(
            f"Leads, {volume} posts an hour: clear {len(misses) / trials:.1%}, "
            f"exact {misses.count(0) / trials:.1%}, "
            f"within an hour {sum(miss <= 1 for miss in misses) / trials:.1%}; "
            f"unrelated but clear {sum(bool(one and one.clear) for one in unrelated) / trials:.1%}"
        )


def _report_speed(posts: Posts) -> None:
    hours = 365 * 24
    buckets = posts.history(np.random.default_rng(0), hours, 20, [])
    marks = [process_time()]
    course = normalize(buckets, GRID, range(FIRST_HOUR, FIRST_HOUR + hours), MOOD)
    marks.append(process_time())
    find_similar(Target(course, 100, 124), course, 20)
    marks.append(process_time())
    find_lead(course, course)
    prepare, search, lead = np.diff([*marks, process_time()])
    click.echo(
        f"A year of hours, CPU seconds: {prepare:.2f} to prepare, "
        f"{search:.2f} to search for a day, {lead:.2f} for a lead"
    )


@click.command()
@click.argument("labelled", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--trials", type=click.IntRange(1), default=100, show_default=True)
def main(labelled: Path, trials: int) -> None:
    """LABELLED is a file of posts in the six emotions that the built-in model never saw."""
    posts = Posts(labelled)
    _report_search(posts, trials)
    _report_leads(posts, trials)
    _report_speed(posts)


if __name__ == "__main__":
    main()
