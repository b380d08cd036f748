"""`python -m benchmarks.differences PROJECT`: how often `compare` finds what is not there."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import click
import numpy as np
from numpy.random import Generator

from moodtide.project import ProjectFolder
from moodtide.queries.results import Results
from moodtide.queries.sides.leads import leads_among
from streams.core.arrays import Flags, Floats, Integers, Places
from streams.core.grid import Grid
from streams.core.labels import EMOTIONS
from streams.emotion.series.buckets import emptied
from streams.emotion.series.counting import SAYING, SPEAKER
from streams.emotion.series.differences import Side, differences
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.tables import Table, keys_of
from streams.emotion.series.totals import TOTALS, moments_of

SIZES = (100, 1000, 10_000)  # posts in a row, which are dealt out to the sides
HOURS = Grid("1h", ZoneInfo("UTC"))
COPIED = 0.2  # of them, in the trial with a campaign


class Posts(NamedTuple):
    moments: Floats
    authors: Places
    wordings: Places
    times: Integers

    def only(self, chosen: Places | slice) -> "Posts":
        return Posts._make(column[chosen] for column in self)


def overlaps_of(held: Flags, *voices: Places) -> Floats:
    """As `count_overlaps`, given whether each side holds each post."""
    each = (np.array([np.bincount(voice, side) for side in held]) for voice in voices)
    return np.array([counts @ counts.T for counts in (held.astype(float), *each)])


def verdicts(posts: Posts, held: Flags, estimator: Estimator, *, by_voice: bool) -> set[str]:
    voices = [np.unique(one, return_inverse=True)[1] for one in (posts.authors, posts.wordings)]
    totals = as_totals(held @ posts.moments)
    sides = [Side(one, int(some.sum()), estimator) for one, some in zip(totals, held, strict=True)]
    found = differences(sides, overlaps_of(held, *voices[: 2 * by_voice]), one_topic=True)
    return {one.verdict for some in found.values() for one in some}


def leaders(posts: Posts, held: Flags, estimator: Estimator, delay: int) -> set[int]:
    """The first side's posts come so many hours early."""
    series = []
    for at, side in enumerate(map(posts.only, map(np.flatnonzero, held))):
        hours, firsts = np.unique(keys_of(0, side.times, HOURS), return_index=True)
        table = Table(hours - delay * (not at), as_totals(np.add.reduceat(side.moments, firsts)))
        own = estimator.estimate(table.totals)
        series.append(emptied(table, HOURS)._replace(own=own).buckets())
    return {one.leader for one in leads_among(series, HOURS)}


def as_totals(sums: Floats) -> Integers:
    return np.pad(sums.astype(np.int64), ((0, 0), (0, len(TOTALS) - sums.shape[1])))


def dealt(chance: Generator, units: Places, sides: int = 2) -> Flags:
    distinct, places = np.unique(units, return_inverse=True)
    held: Flags = chance.integers(sides, size=len(distinct))[places] == np.arange(sides)[:, None]
    return held


def with_campaign(chance: Generator, posts: Posts) -> Posts:
    """Many accounts post one of the texts."""
    places = np.arange(len(posts.authors))
    places[chance.random(len(places)) < COPIED] = chance.choice(places)
    return posts.only(places)._replace(authors=posts.authors)


DEALS: dict[str, Callable[[Generator, Posts], Flags]] = {
    "halves, by post": lambda chance, posts: dealt(chance, np.arange(len(posts.authors))),
    "halves, by author": lambda chance, posts: dealt(chance, posts.authors),
    "sixths, by author": lambda chance, posts: dealt(chance, posts.authors, 6),
    "two that overlap": lambda chance, posts: chance.random((2, len(posts.authors))) < 0.8,
    "a campaign in one half": lambda chance, posts: dealt(chance, posts.wordings),
}


def read_posts(results: Results) -> Posts:
    rows = results.generation.database.rows(
        f"SELECT {SPEAKER}, {SAYING}, scored, notEmpty(shares), polarity, "
        f"arrayResize(shares, {len(EMOTIONS)}), toUInt32(posted_at) "
        "FROM merged WHERE present AND scored ORDER BY posted_at, id"
    )
    scores = np.array([[*row[2:5], *row[5]] for row in rows], np.int64)
    authors, wordings = (
        np.unique(np.array([row[at] for row in rows], np.uint64), return_inverse=True)[1]
        for at in (0, 1)
    )
    moments = moments_of(scores, results.estimator("all").correction).T
    return Posts(
        np.ascontiguousarray(moments, float), authors, wordings, np.array([row[6] for row in rows])
    )


@click.command()
@click.argument("project", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--trials", type=click.IntRange(1), default=400, show_default=True)
def main(project: Path, trials: int) -> None:
    """PROJECT is a folder into which real posts were imported, over 10,000 of them."""
    with Results.open(ProjectFolder.open(project)) as results:
        posts, estimator = read_posts(results), results.estimator("all")
    chance = np.random.default_rng(0)
    click.echo("Comparisons with any difference beyond chance (if each post were a voice)")
    click.echo(f"{'posts':24}{''.join(f'{size:>16,}' for size in SIZES)}")
    for name, deal in DEALS.items():
        cells = []
        for size in SIZES:
            false = np.zeros(2)
            for first in chance.integers(len(posts.authors) - size, size=trials):
                some = posts.only(slice(first, first + size))
                some = with_campaign(chance, some) if "campaign" in name else some
                held = deal(chance, some)
                false += [
                    bool(verdicts(some, held, estimator, by_voice=by_voice) - {"noise"})
                    for by_voice in (True, False)
                ]
            cells.append("{:.1%} ({:.1%})".format(*false / trials))
        click.echo(f"{name:24}{''.join(f'{cell:>16}' for cell in cells)}")
    click.echo("Comparisons that name a leader, with posts from the whole range dealt by author")
    for sides, delay in ((2, 0), (6, 0), (2, 3)):
        cells = []
        for size in SIZES[1:]:
            named = []
            for _ in range(trials // 10):
                some = posts.only(np.sort(chance.choice(len(posts.times), size, replace=False)))
                found = leaders(some, dealt(chance, some.authors, sides), estimator, delay)
                named.append(found == {0} if delay else bool(found))
            cells.append(f"{np.mean(named):.1%}")
        name = f"{sides} sides, one {delay} h ahead"
        click.echo(f"{name:40}{''.join(f'{cell:>16}' for cell in cells)}")


if __name__ == "__main__":
    main()
