"""The files that `train` learns from, less the texts that it must never see."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from moodtide.terminal import messages, say
from moodtide.training.labelled_files import read_labelled, read_texts
from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from streams.emotion.training.examples import Example, wording
from streams.text.cleaning import own_words
from streams.text.language import language_of


@dataclass(frozen=True)
class TrainingFiles:
    weighted: Sequence[tuple[Path, float]]
    excluded: Sequence[Path]
    unlabelled: Sequence[tuple[Path, int]]
    calibrating: Sequence[Path] = ()

    def __post_init__(self) -> None:
        for path, weight in self.weighted:
            if not 0 < weight < math.inf:
                raise InputError(f"The weight of {path} must be a number above 0.")

    def check_output(self, output: Path) -> None:
        paths = [path for path, _ in (*self.weighted, *self.unlabelled)] + self._kept_out
        if output.exists() and any(map(output.samefile, paths)):
            raise InputError(f"--output {output} is one of the files to read. Name a new file.")

    def examples(self) -> list[Example]:
        """A file named twice, however it is spelt, is read once with its last weight."""
        read: list[Example] = []
        for path, weight in {each[0].resolve(): each for each in self.weighted}.values():
            file = read_labelled(path, EMOTIONS)
            messages.print(file.summary)
            read.extend(Example(*row, weight, path.name) for row in file.rows)
        examples = [example for example in read if self._is_new(example.text)]
        if self._kept_out:
            say(f"Rows left out as repeats of excluded texts: {len(read) - len(examples):,}.")

        counts = Counter(example.emotion for example in examples)
        mix = ", ".join(f"{counts[emotion]:,} {emotion}" for emotion in EMOTIONS)
        say(f"Training on {len(examples):,} rows: {mix}.")
        return examples

    def checks(self) -> list[Example]:
        """The rows that only calibrate, each with its topic."""
        checks: list[Example] = []
        for path in self.calibrating:
            file = read_labelled(path, EMOTIONS, topics=True)
            messages.print(file.summary)
            rows = zip(file.rows, file.topics, strict=True)
            checks.extend(Example(*row, source=topic) for row, topic in rows)
        return checks

    def pools(self) -> list[tuple[list[str], int]]:
        """Of each unlabelled file, what the pipeline would score, and how many are wanted."""
        pools = []
        for path, count in self.unlabelled:
            said = [text for text in map(own_words, read_texts(path)) if language_of(text) == "zh"]
            texts = list(filter(self._is_new, said))
            say(f"{path}: {len(texts):,} texts to choose from, {len(said) - len(texts):,} excluded")
            pools.append((texts, count))
        return pools

    @property
    def _kept_out(self) -> list[Path]:
        return [*self.excluded, *self.calibrating]

    def _is_new(self, text: str) -> bool:
        return wording(text) not in self._excluded_wordings

    @cached_property
    def _excluded_wordings(self) -> set[str]:
        return {wording(text) for path in self._kept_out for text in read_texts(path)}
