"""From the setting `emotion.scorer` to a scorer."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from schemas.errors import InputError, SettingsError
from streams.emotion.scoring.model import MAX_FILE_BYTES, Model
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.scoring.small import SmallScorer

BUILTIN_MODEL = Path(__file__).with_name("builtin.model")
HUB = "hf:"  # without it, a mistyped path would be looked for on the internet


def load_scorer(choice: str, folder: Path, setting: str = "emotion.scorer") -> Scorer:
    """A path is relative to `folder`. Errors begin with `setting`, where the choice was made."""
    if choice == "builtin":
        return builtin_scorer()
    path = folder / Path(choice).expanduser()
    try:
        if choice == "snownlp":
            from streams.emotion.scoring.snow import SnowScorer

            return SnowScorer()
        if choice.startswith(HUB):
            return _classifier(choice.removeprefix(HUB))
        if (path / "config.json").is_file():
            return _classifier(path)
        return _small(path)
    except InputError as error:
        raise SettingsError(f"{setting}: {choice} {error}.") from error
    except OSError as error:
        raise SettingsError(
            f'{setting}: cannot read {path}: {error.strerror}. Give "builtin", "snownlp", a model '
            f'made by `moodtide train`, or a Hugging Face folder or "{HUB}owner/name".'
        ) from error


@cache
def builtin_scorer() -> SmallScorer:
    return _small(BUILTIN_MODEL)


def demand_encoder_extra() -> None:
    """The error's message continues a sentence that starts with what needs it."""
    if not all(map(find_spec, ("torch", "transformers"))):
        raise InputError(
            "needs the encoder extra: run `pip install '.[encoder]'` in Moodtide's source folder"
        )


def _small(path: Path) -> SmallScorer:
    with path.open("rb") as file:
        try:
            return SmallScorer(Model.from_bytes(file.read(MAX_FILE_BYTES)))
        except InputError as error:
            raise InputError(f"{error}. `moodtide train` makes a new one") from error


def _classifier(source: str | Path) -> Scorer:
    demand_encoder_extra()
    from streams.emotion.scoring.classifier import Classifier

    return Classifier(source)
