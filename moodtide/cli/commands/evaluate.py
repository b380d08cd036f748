"""`moodtide evaluate`: how well a scorer agrees with labelled files."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from rich import box
from rich.table import Column, Table

from moodtide.terminal import messages, results
from moodtide.training.labelled_files import LabelledFile, read_labelled
from moodtide.training.measuring import choose_scorer, measure
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.training.evaluation import (
    POLARITIES,
    Calibration,
    Confusion,
    Evaluation,
)


@click.command("evaluate")
@click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--scorer",
    "choice",
    metavar="builtin|snownlp|MODEL|hf:NAME",
    help="What to measure, if not the project's scorer.",
)
@click.option(
    "--format", "form", type=click.Choice(["table", "jsonl"]), default="table", show_default=True
)
@click.pass_obj
def command(folder: Path | None, paths: tuple[Path, ...], choice: str | None, form: str) -> None:
    """Measure an emotion model on labelled files, each on its own.

    Each FILE has the columns `text` and `label`, in any format that `import` reads. The labels are
    joy, anger, sadness, fear, surprise and neutral, or positive and negative.
    """
    scorer = choose_scorer(folder, choice)
    for file in [read_labelled(path, (*EMOTIONS, *POLARITIES)) for path in paths]:
        messages.print(file.summary)
        evaluation = measure(scorer, file)
        if form == "jsonl":
            click.echo(json.dumps(_record(scorer, file, evaluation), ensure_ascii=False))
        else:
            _show(scorer, file, evaluation)


def _record(scorer: Scorer, file: LabelledFile, evaluation: Evaluation) -> dict[str, Any]:
    return {
        "file": click.format_filename(file.path),
        "scorer": scorer.name,
        "rows": len(file.rows),
        "skipped": len(file.skipped),
        "emotion": evaluation.emotion and _confusion_record(evaluation.emotion),
        "calibration": evaluation.calibration and asdict(evaluation.calibration),
        "polarity": evaluation.polarity and _confusion_record(evaluation.polarity),
    }


def _confusion_record(confusion: Confusion) -> dict[str, Any]:
    labels = confusion.labels
    return {
        "rows": confusion.rows,
        "macro_f1": confusion.macro_f1,
        "accuracy": confusion.accuracy,
        "labels": {label: asdict(confusion.figures(label)) for label in labels},
        "confusion": {
            label: {found: confusion.counts[label, found] for found in labels} for label in labels
        },
    }


def _show(scorer: Scorer, file: LabelledFile, evaluation: Evaluation) -> None:
    _heading(f"{scorer.name} on {click.format_filename(file.path)}\n")
    if evaluation.emotion:
        _show_confusion("Emotion", evaluation.emotion)
    if evaluation.calibration:
        _show_calibration(evaluation.calibration)
    if evaluation.polarity:
        _show_confusion("Polarity", evaluation.polarity)


def _show_confusion(task: str, confusion: Confusion) -> None:
    labels = confusion.labels
    _heading(
        f"{task}: macro-F1 {confusion.macro_f1:.3f}, accuracy {confusion.accuracy:.3f}, "
        f"on {confusion.rows:,} rows"
    )
    _table(
        ("label", "rows", "precision", "recall", "F1"),
        {
            label: [f"{one.rows:,}", f"{one.precision:.3f}", f"{one.recall:.3f}", f"{one.f1:.3f}"]
            for label in labels
            if (one := confusion.figures(label)).rows
        },
    )
    _table(
        ("scored as", *labels),
        {
            label: [f"{confusion.counts[label, found]:,}" for found in labels]
            for label in labels
            if confusion.figures(label).rows
        },
    )


def _show_calibration(calibration: Calibration) -> None:
    _heading(f"Calibration: expected error {calibration.error:.3f}")
    _table(
        ("share", *EMOTIONS),
        {
            "labelled": [f"{share:.1%}" for share in calibration.true_shares],
            "scored": [f"{share:.1%}" for share in calibration.mean_shares],
        },
    )


def _heading(text: str) -> None:
    results.print(text, style="bold", soft_wrap=True)


def _table(headers: Sequence[str], rows: Mapping[str, Sequence[str]]) -> None:
    numbers = (Column(header, justify="right", overflow="fold") for header in headers[1:])
    table = Table(headers[0], *numbers, box=box.SIMPLE_HEAD, show_edge=False)
    for name, cells in rows.items():
        table.add_row(name, *cells)
    results.print(table)
    results.print()
