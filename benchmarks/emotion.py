"""`python -m benchmarks.emotion POSTS`: what a scorer costs, and how it takes frightened posts."""

import re
from pathlib import Path
from statistics import fmean
from time import process_time

import click

from moodtide.training.labelled_files import read_texts
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.loading import load_scorer
from streams.text.cleaning import own_words

BATCH = 500  # the posts of an imported page
_FRIGHTENED = re.compile("吓人|可怕")
_SHORT = 40  # characters: in a longer post, the word is often beside the point


@click.command()
@click.argument("posts", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--scorer", "choice", default="builtin", show_default=True)
@click.option("--timed", type=click.IntRange(1), help="Time only the first so many posts.")
def main(posts: Path, choice: str, timed: int | None) -> None:
    """POSTS is a file of real posts."""
    scorer, texts = load_scorer(choice, Path(), "--scorer"), read_texts(posts)
    scorer.score(texts[:1])
    some, started = texts[:timed], process_time()
    for start in range(0, len(some), BATCH):
        scorer.score(some[start : start + BATCH])
    click.echo(
        f"{scorer.name}: {(process_time() - started) / len(some) * 1e6:,.0f} µs of CPU a post, on "
        f"{len(some):,} whole posts of {fmean(map(len, some)):.0f} characters"
    )

    said = sorted(filter(_FRIGHTENED.search, set(map(own_words, texts))))
    fears = {
        text: score.shares[EMOTIONS.index("fear")] / SCALE
        for text, score in zip(said, scorer.score(said), strict=True)
        if score.shares
    }
    short = [fear for text, fear in fears.items() if len(text) <= _SHORT]
    if short:
        click.echo(
            f"Fear in the {len(fears):,} posts that say 吓人 or 可怕: {fmean(fears.values()):.1%}; "
            f"in the {len(short):,} of up to {_SHORT} characters: {fmean(short):.1%}"
        )


if __name__ == "__main__":
    main()
