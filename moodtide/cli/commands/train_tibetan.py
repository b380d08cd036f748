"""`moodtide train-tibetan`: texts with their words in, a segmenter's model out."""

from pathlib import Path

import click

from moodtide.atomic_write import replacing
from moodtide.terminal import messages, results
from moodtide.training.segmented_files import read_segmented
from schemas.errors import InputError
from streams.text.tibetan.examples import examples_of
from streams.text.tibetan.training import train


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
    if output.exists() and any(output.samefile(path) for path in files):
        raise InputError(f"--output {output} is one of the files to train on. Name a new file.")

    with replacing(output) as draft:
        rows = [row for path in files for row in read_segmented(path)]
        words = sum(len(row.words) for row in rows)
        messages.print(f"Training on {len(rows):,} texts of {words:,} words.")
        with messages.status("Training"):
            model = train([examples_of(row.text, row.words) for row in rows])
        draft.write_bytes(model.to_bytes())
    results.print(f"Wrote a model of {len(model.words):,} words to {output}", soft_wrap=True)
