"""`moodtide train`: labelled files in, a model out."""

from pathlib import Path

import click
from click.core import ParameterSource

from moodtide.terminal import results, say
from moodtide.training.methods import fine_tune_encoder, fit_small_model, teach_small_model
from moodtide.training.training_files import TrainingFiles

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEEDS = {
    "epochs": ["encoder"],
    "freeze": ["encoder"],
    "unlabelled": ["teacher"],
    "calibrate": ["vectors", "teacher"],
}


@click.command("train")
@click.argument("files", metavar="FILE...", nargs=-1, type=_FILE)
@click.option(
    "--output",
    metavar="MODEL",
    required=True,
    type=click.Path(path_type=Path),
    help="Where to write the model: a file, or with --encoder a new folder.",
)
@click.option(
    "--weight",
    metavar="FILE WEIGHT",
    type=(_FILE, float),
    multiple=True,
    help="Train on FILE too, with each of its rows counting WEIGHT instead of 1.",
)
@click.option(
    "--exclude",
    metavar="FILE",
    type=_FILE,
    multiple=True,
    help="Leave out the rows that repeat a text of FILE, such as the file you will evaluate on.",
)
@click.option(
    "--base",
    metavar="builtin|none|MODEL",
    default="builtin",
    show_default=True,
    help="The small model to adapt.",
)
@click.option(
    "--encoder",
    metavar="NAME|FOLDER",
    help="Fine-tune this Hugging Face encoder instead, such as google-bert/bert-base-chinese.",
)
@click.option(
    "--epochs",
    metavar="N",
    type=click.IntRange(1, 100),
    default=2,
    show_default=True,
    help="The encoder's passes over the rows.",
)
@click.option(
    "--freeze",
    metavar="N",
    type=click.IntRange(0),
    default=0,
    help="Leave the encoder's lowest N layers as they are, to save time.",
)
@click.option(
    "--vectors",
    metavar="NAME|FOLDER N",
    type=(str, click.IntRange(0)),
    multiple=True,
    help="Make a new small model instead, which starts from what this encoder's first N layers "
    "make of each word. With 0, it takes the encoder's embeddings.",
)
@click.option(
    "--teacher",
    metavar="FOLDER",
    help="Make a new small model instead, taught by this fine-tuned encoder.",
)
@click.option(
    "--unlabelled",
    metavar="FILE N",
    type=(_FILE, click.IntRange(1)),
    multiple=True,
    help="Have the teacher label the N most instructive texts of FILE.",
)
@click.option(
    "--calibrate",
    metavar="FILE",
    type=_FILE,
    multiple=True,
    help="Calibrate a new small model on FILE too, which has a `topic` column and is not learnt.",
)
@click.pass_context
def command(
    context: click.Context,
    files: tuple[Path, ...],
    output: Path,
    weight: tuple[tuple[Path, float], ...],
    exclude: tuple[Path, ...],
    base: str,
    encoder: str | None,
    epochs: int,
    freeze: int,
    vectors: tuple[tuple[str, int], ...],
    teacher: str | None,
    unlabelled: tuple[tuple[Path, int], ...],
    calibrate: tuple[Path, ...],
) -> None:
    """Adapt the emotion model to labelled files, or make a new one.

    Each FILE has the columns `text` and `label`, in any format that `import` reads. The labels are
    joy, anger, sadness, fear, surprise and neutral. --encoder, --vectors and --teacher need the
    encoder extra.
    """
    _check_options(context)
    weighted = [*((path, 1.0) for path in files), *weight]
    inputs = TrainingFiles(weighted, exclude, unlabelled, calibrate)
    inputs.check_output(output)
    if encoder is not None:
        name, calibrated = fine_tune_encoder(inputs, encoder, epochs, freeze, output)
    elif teacher is not None or vectors:
        name, calibrated = teach_small_model(inputs, teacher, vectors, output)
    else:
        name, calibrated = fit_small_model(inputs, base, output)

    if not calibrated:
        say("There are too few rows to calibrate the probabilities.")
    results.print(f"Wrote {name} to {output}", soft_wrap=True)
    say("To use it, set `scorer` under [emotion] in moodtide.toml to that path, and replay.")


def _check_options(context: click.Context) -> None:
    given = {
        name
        for name in context.params
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE
    }
    if not given & {"files", "weight"}:
        raise click.UsageError("Give at least one labelled FILE.")
    if sum(bool(given & way) for way in ({"base"}, {"encoder"}, {"vectors", "teacher"})) > 1:
        raise click.UsageError("Give only one of --base, --encoder, and --vectors or --teacher.")
    for option, needed in _NEEDS.items():
        if option in given and given.isdisjoint(needed):
            raise click.UsageError(f"--{option} goes with --{' or --'.join(needed)}.")
