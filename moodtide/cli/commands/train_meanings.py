"""`moodtide train-meanings`: posts and an encoder in, the word vectors of viewpoints out."""

from pathlib import Path

import click

from moodtide.terminal import results
from moodtide.training.methods import fit_meanings


@click.command("train-meanings")
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--encoder",
    metavar="SOURCE",
    required=True,
    help="A sentence encoder that reads Chinese: a folder, or hf:owner/name.",
)
@click.option(
    "--output",
    metavar="MODEL",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the model.",
)
def command(files: tuple[Path, ...], encoder: str, output: Path) -> None:
    """Distil the word vectors that viewpoints are grouped by.

    Each FILE holds posts, which need no labels. Moodtide uses the model at
    streams/events/viewpoints/builtin.model.
    """
    words = fit_meanings(files, encoder, output)
    results.print(f"Wrote a model of {words:,} words to {output}", soft_wrap=True)
