"""`moodtide analyze`"""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import click

from moodtide.analysis import MAX_CHARACTERS, analyze_texts, features_in
from moodtide.cli.output import write_json_lines
from moodtide.project import ProjectFolder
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
@click.pass_obj
def command(folder: Path | None, file: BinaryIO, of_features: bool) -> None:
    """Segment and score the texts of FILE, or of standard input: one a line, in UTF-8.

    Each gives one JSON line, a blank one too, so that the output lines up with the input.
    """
    project = ProjectFolder.open(folder)
    scorer = load_scorer(project.settings.emotion.scorer, project.folder)
    analyzer = Analyzer(scorer, vocabulary=project.settings.words.vocabulary)
    # Whoever types or pipes a line may be waiting for its answer.
    characters = _BATCH_CHARACTERS if file.seekable() or of_features else 0
    batches = (analyze_texts(analyzer, texts) for texts in _batches(_lines(file), characters))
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


def _lines(file: BinaryIO) -> Iterator[str]:
    decoded = io.TextIOWrapper(file, encoding="utf-8-sig")
    try:
        for number, line in enumerate(iter(lambda: decoded.readline(MAX_CHARACTERS + 1), ""), 1):
            if len(text := line.removesuffix("\n")) > MAX_CHARACTERS:
                raise InputError(f"Line {number} is longer than {MAX_CHARACTERS:,} characters.")
            if "\0" in text:
                raise InputError(f"Line {number} holds NUL, as UTF-16 does. Save it as UTF-8.")
            yield text
    except UnicodeDecodeError as error:
        raise InputError(
            "The text is not UTF-8. Save it so, or convert it: `iconv -f GB18030 -t UTF-8`."
        ) from error
