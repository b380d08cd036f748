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

    def __post_init__(self) -> None:
        for path, weight in self.weighted:
            if not 0 < weight < math.inf:
                raise InputError(f"The weight of {path} must be a number above 0.")

    def check_output(self, output: Path) -> None:
        paths = [*self.excluded, *(path for path, _ in (*self.weighted, *self.unlabelled))]
        if output.exists() and any(map(output.samefile, paths)):
            raise InputError(f"--output {output} is one of the files to read. Name a new file.")

    def examples(self) -> list[Example]:
        """A file named twice, however it is spelt, is read once with its last weight."""
        read: list[Example] = []
        for path, weight in {each[0].resolve(): each for each in self.weighted}.values():
            file = read_labelled(path, EMOTIONS)
            messages.print(file.summary)
            read.extend(Example(text, emotion, weight) for text, emotion in file.rows)
        repeats = set(map(wording, self._excluded_texts))
        examples = [example for example in read if wording(example.text) not in repeats]
        if self.excluded:
            say(f"Rows left out as repeats of excluded texts: {len(read) - len(examples):,}.")

        counts = Counter(example.emotion for example in examples)
        mix = ", ".join(f"{counts[emotion]:,} {emotion}" for emotion in EMOTIONS)
        say(f"Training on {len(examples):,} rows: {mix}.")
        return examples

    def pools(self) -> list[tuple[list[str], int]]:
        """Of each unlabelled file, what the pipeline would score, and how many are wanted."""
        excluded = self._excluded_texts
        repeats = {wording(text) for whole in excluded for text in (whole, own_words(whole))}
        pools = []
        for path, count in self.unlabelled:
            said = [text for text in map(own_words, read_texts(path)) if language_of(text) == "zh"]
            texts = [text for text in said if wording(text) not in repeats]
            say(f"{path}: {len(texts):,} texts to choose from, {len(said) - len(texts):,} excluded")
            pools.append((texts, count))
        return pools

    @cached_property
    def _excluded_texts(self) -> list[str]:
        return [text for path in self.excluded for text in read_texts(path)]
