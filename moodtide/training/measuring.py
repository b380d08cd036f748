"""Measures how well a scorer agrees with labelled files."""

from itertools import chain
from pathlib import Path

from rich.progress import track

from moodtide.project import ProjectFolder
from moodtide.terminal import messages
from moodtide.training.labelled_files import LabelledFile
from schemas.errors import InputError
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.training.evaluation import (
    Evaluation,
    evaluate,
)

_BATCH = 50  # a step of the progress bar, which the slow scorers need


def choose_scorer(folder: Path | None, choice: str | None) -> Scorer:
    if choice is None:
        project = ProjectFolder.open(folder)
        return load_scorer(project.settings.emotion.scorer, project.folder)
    return load_scorer(choice, Path(), "--scorer")


def measure(scorer: Scorer, file: LabelledFile) -> Evaluation:
    texts, labels = zip(*file.rows, strict=True)
    starts = track(
        range(0, len(texts), _BATCH),
        "Scoring",
        console=messages,
        transient=True,
        disable=not messages.is_terminal,
    )
    scores = chain.from_iterable(scorer.score(texts[start : start + _BATCH]) for start in starts)
    evaluation = evaluate(labels, list(scores), scorer.correction)
    if not (evaluation.emotion or evaluation.polarity):
        raise InputError(
            f"{scorer.name} scores polarity only, and every row of {file.path} is neutral or "
            "surprise. Give a file with positive or negative rows too."
        )
    return evaluation
