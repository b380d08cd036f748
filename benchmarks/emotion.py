"""`python -m benchmarks.emotion POSTS`: what a scorer costs, and how it takes hard cases."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from time import process_time

import click

from benchmarks.labelled_posts import read_labels
from moodtide.training.labelled_files import read_texts
from schemas.formats.folding import simplify
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.scorer import Scorer

BATCH = 500  # the posts of an imported page


def hard_cases(scorer: Scorer) -> dict[str, list[bool]]:
    """Says, by kind, whether each case's polarity has the right sign."""
    cases, right = read_labels("hard_cases"), defaultdict(list)
    scores = scorer.score([simplify(case["text"]) for case in cases])
    for case, score in zip(cases, scores, strict=True):
        sign = 1 if case["label"] == "positive" else -1
        for kind in ("all", case["kind"]):
            right[kind].append(sign * score.polarity > 0)
    return right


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
    for kind, right in hard_cases(scorer).items():
        click.echo(f"Hard cases, {kind}: {sum(right)} of {len(right)} have the right sign")


if __name__ == "__main__":
    main()
