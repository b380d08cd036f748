"""How well and how fast Tibetan is cut: `python -m benchmarks.tibetan FILE`."""

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import click

from moodtide.training.segmented_files import Segmented, read_segmented
from schemas.errors import InputError
from streams.text import tibetan
from streams.text.tibetan.examples import letters_of

ROUNDS = 3


@dataclass(frozen=True)
class Agreement:
    precision: float
    recall: float
    f1: float


def cut(text: str) -> list[str]:
    return [word for run in re.findall(tibetan.RUN, text) for word in tibetan.cut(run)]


def agreement(rows: Iterable[Segmented]) -> Agreement:
    """A word is right when it starts and ends at the same letters as one of the row's."""
    right = found = wanted = 0
    for row in rows:
        ours, theirs = _places(cut(row.text)), _places(row.words)
        right += len(ours & theirs)
        found += len(ours)
        wanted += len(theirs)
    return Agreement(right / found, right / wanted, 2 * right / (found + wanted))


def _places(words: list[str]) -> set[tuple[int, int]]:
    lengths = filter(None, (len(letters_of(word)) for word in words))
    return set(pairwise(accumulate(lengths, initial=0)))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(file: Path) -> None:
    """Measure the segmenter on FILE: JSON Lines with `text` and `words`."""
    try:
        rows = read_segmented(file)
    except InputError as error:
        raise click.ClickException(str(error)) from error
    characters = sum(len(row.text) for row in rows)
    rates = []
    for _ in range(ROUNDS):  # the first also reads the model
        started = time.process_time()
        for row in rows:
            cut(row.text)
        rates.append(f"{characters / (time.process_time() - started):,.0f}")
    found = agreement(rows)
    click.echo(f"{len(rows):,} texts, {sum(len(row.words) for row in rows):,} words")
    click.echo(f"F1 {found.f1:.3f}, precision {found.precision:.3f}, recall {found.recall:.3f}")
    click.echo(f"Characters a CPU-second, in {ROUNDS} rounds: {'; '.join(rates)}")


if __name__ == "__main__":
    main()
