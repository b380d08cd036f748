"""The ways to train a model from files.

The three for emotions return the new model's name, and whether it is calibrated.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from moodtide.atomic_write import replacing
from moodtide.terminal import messages, say
from moodtide.training.labelled_files import read_texts
from moodtide.training.segmented_files import read_segmented
from moodtide.training.training_files import TrainingFiles
from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.loading import HUB, demand_encoder_extra, load_scorer
from streams.emotion.scoring.small import SmallScorer
from streams.emotion.training.fitting import adapt, train
from streams.events.viewpoints.training import distil, encoder_teacher
from streams.text.tibetan.examples import examples_of
from streams.text.tibetan.training import train as train_segmenter

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 30


def fit_small_model(files: TrainingFiles, base: str, output: Path) -> tuple[str, bool]:
    scorer = None if base == "none" else load_scorer(base, Path(), "--base")
    if not isinstance(scorer, SmallScorer | None):
        raise InputError(f"--base: {base} is not a small model. --encoder tunes an encoder again.")
    with _new_file(output) as draft:
        examples = files.examples()
        with messages.status("Training"):
            trained = adapt(scorer.model, examples) if scorer else train(examples)
        draft.write_bytes(trained.model.to_bytes())
    if trained.accuracies:
        before, after = trained.accuracies
        say(f"On held-out rows, {before:.0%} of labels were right before, and {after:.0%} after.")
    present = {example.emotion for example in examples}
    if missing := ", ".join(emotion for emotion in EMOTIONS if emotion not in present):
        outcome = "finds them only as its base did" if scorer else "never finds them"
        say(f"There are no rows of {missing}, so the model {outcome}.")
    return trained.model.name, trained.calibrated


def fine_tune_encoder(
    files: TrainingFiles, source: str, epochs: int, frozen_layers: int, output: Path
) -> tuple[str, bool]:
    with _about(f"--encoder: {source}"):
        demand_encoder_extra()
    from streams.emotion.scoring.classifier import Classifier
    from streams.emotion.training.neural.fine_tuning import fine_tune, untuned

    with _new_folder(output) as draft:
        examples = files.examples()
        with _about(f"--encoder: {source}"):
            encoder = untuned(source.removeprefix(HUB), frozen_layers)
        say(f"Fine-tuning on the {'CPU' if encoder.model.device.type == 'cpu' else 'GPU'}.")
        calibrated = fine_tune(encoder, examples, epochs, _reported)
        encoder.save(draft)
    return Classifier(output).name, calibrated


def teach_small_model(
    files: TrainingFiles, choice: str | None, vectors: Sequence[tuple[str, int]], output: Path
) -> tuple[str, bool]:
    """Without `vectors`, the words' vectors are the teacher's own."""
    with _about(f"--teacher: {choice}" if choice else "--vectors"):
        demand_encoder_extra()
    from streams.emotion.scoring.classifier import Classifier
    from streams.emotion.training.neural.teaching import NOTHING_TAUGHT, labelled_by, teach
    from streams.emotion.training.neural.vectors import source_of

    teacher = None if choice is None else load_scorer(choice, Path(), "--teacher")
    if not (teacher is None or (isinstance(teacher, Classifier) and teacher.knows_emotions)):
        raise InputError(f"--teacher: {choice} is no encoder of emotions. --encoder makes one.")
    sources = [(teacher.encoder, 0)] if teacher and not vectors else []
    for name, layers in vectors:
        with _about(f"--vectors: {name}"):
            sources.append(source_of(name.removeprefix(HUB), layers))
    with _new_file(output) as draft:
        examples, taught = files.examples(), NOTHING_TAUGHT
        if teacher:
            taught = labelled_by(teacher, examples, files.pools(), _reported)
        trained = teach(examples, taught, files.checks(), sources, _reported)
        draft.write_bytes(trained.model.to_bytes())
    return trained.model.name, trained.calibrated


def fit_segmenter(files: Sequence[Path], output: Path) -> int:
    """Fits the Tibetan segmenter, and returns the number of words that it knows."""
    _check_apart(output, files)
    with replacing(output) as draft:
        rows = [row for path in files for row in read_segmented(path)]
        words = sum(len(row.words) for row in rows)
        messages.print(f"Training on {len(rows):,} texts of {words:,} words.")
        with messages.status("Training"):
            model = train_segmenter([examples_of(row.text, row.words) for row in rows])
        draft.write_bytes(model.to_bytes())
    return len(model.words)


def fit_meanings(files: Sequence[Path], source: str, output: Path) -> int:
    """Distils the word vectors of viewpoints, and returns the number of words."""
    _check_apart(output, files)
    with _about(f"--encoder: {source}"):
        demand_encoder_extra()
        teacher = encoder_teacher(source.removeprefix(HUB), _reported)
    with replacing(output) as draft:
        meanings = distil([read_texts(path) for path in files], teacher)
        draft.write_bytes(meanings.to_bytes())
    return len(meanings.words)


def _check_apart(output: Path, files: Sequence[Path]) -> None:
    if output.exists() and any(output.samefile(path) for path in files):
        raise InputError(f"--output {output} is one of the files to train on. Name a new file.")


@contextmanager
def _about(subject: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject} {error}.") from error


@contextmanager
def _new_file(output: Path) -> Iterator[Path]:
    if output.is_dir():
        raise InputError(f"--output {output} is a folder. A small model is one file.")
    with replacing(output) as draft:
        yield draft


@contextmanager
def _new_folder(output: Path) -> Iterator[Path]:
    """Never replaces a folder, since stored results may have been scored with it."""
    if output.exists():
        raise InputError(f"--output {output} exists. Name a new folder.")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=output.parent) as parent:
            yield (draft := Path(parent, "draft"))
            draft.rename(output)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error


def _reported(steps: Sequence[T], what: str) -> Iterator[T]:
    """Reports progress in lines, since a job of hours is usually read in its log."""
    started = reported_at = time.monotonic()
    for done, step in enumerate(steps, 1):
        yield step
        if (now := time.monotonic()) > reported_at + _SECONDS_BETWEEN_REPORTS:
            left = timedelta(seconds=round((now - started) / done * (len(steps) - done)))
            say(f"{what}: {done / len(steps):.0%}, {left} to go")
            reported_at = now
