"""`moodtide analyze`"""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import click

from moodtide.analysis import MAX_CHARACTERS, analyze_texts, features_in
from moodtide.cli.encoding_option import encoding_option
from moodtide.cli.output import write_json_lines
from moodtide.project import ProjectFolder
from producers.importing.live_lines import live_lines
from schemas.errors import InputError
from streams.emotion.scoring.loading import load_scorer
from streams.enrich.analyzer import Analyzer

_BATCH_CHARACTERS = 100_000


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option(
    "--features",
    "of_features",
    is_flag=True,
    help="Give the cues most typical of each emotion in all the texts instead.",
)
@encoding_option
@click.pass_obj
def command(folder: Path | None, file: BinaryIO, of_features: bool, encoding: str | None) -> None:
    """Segment and score the texts of FILE, or of standard input: one a line.

    Each gives one JSON line, a blank one too, so that the output lines up with the input.
    """
    project = ProjectFolder.open(folder)
    scorer = load_scorer(project.settings.emotion.scorer, project.folder)
    analyzer = Analyzer(scorer, vocabulary=project.settings.words.vocabulary)
    # Whoever types or pipes a line may be waiting for its answer.
    characters = _BATCH_CHARACTERS if file.seekable() or of_features else 0
    lines = live_lines(file, encoding, MAX_CHARACTERS)
    batches = (analyze_texts(analyzer, texts) for texts in _batches(lines, characters))
    if of_features:
        write_json_lines(features := features_in(chain.from_iterable(batches)))
        if not features:
            from moodtide.terminal import say  # rich is slow to load

            say("No two texts of one emotion share a cue.")
    else:
        for rows in batches:
            write_json_lines(rows)


def _batches(lines: Iterator[str], characters: int) -> Iterator[list[str]]:
    """The lines before a bad one are given before its error."""
    texts: list[str] = []
    size = 0
    try:
        for text in lines:
            texts.append(text)
            size += len(text) + 1
            if size > characters:
                yield texts
                texts, size = [], 0
    except InputError:
        yield texts
        raise
    yield texts
