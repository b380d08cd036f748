"""`moodtide train-tibetan`: texts with their words in, a segmenter's model out."""

from pathlib import Path

import click

from moodtide.terminal import results
from moodtide.training.methods import fit_segmenter


@click.command("train-tibetan")
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--output",
    metavar="MODEL",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the model.",
)
def command(files: tuple[Path, ...], output: Path) -> None:
    """Fit the Tibetan segmenter to texts with their words.

    Each FILE is JSON Lines, gzipped or not, with a document's `text` and the list of its `words`
    on each line. Moodtide uses the model at streams/text/tibetan/builtin.model.
    """
    words = fit_segmenter(files, output)
    results.print(f"Wrote a model of {words:,} words to {output}", soft_wrap=True)
