"""Keeps each generation's model in ClickHouse, so its file can change or be elsewhere."""

from base64 import b64decode, b64encode
from pathlib import Path

import msgspec

from schemas.errors import SettingsError
from streams.emotion.scoring.correction import UNCORRECTED, Correction
from streams.emotion.scoring.loading import builtin_scorer, load_scorer
from streams.emotion.scoring.model import Model
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.scoring.small import SmallScorer
from streams.store.clickhouse import Database
from streams.store.generations import Generation

_NAMED = "FROM models WHERE name = {name:String} LIMIT 1"


def keep_model(project: Database, scorer: Scorer) -> None:
    if isinstance(scorer, SmallScorer) and not project.rows(f"SELECT 1 {_NAMED}", name=scorer.name):
        file = b64encode(scorer.model.to_bytes()).decode()
        project.insert("models", ["name", "file"], [[scorer.name, file]])
    keep_correction(project, scorer.name, scorer.correction)


def keep_correction(project: Database, model: str, correction: Correction) -> None:
    """The first stays, since stored figures come from it."""
    kept = "SELECT 1 FROM corrections WHERE model = {model:String}"
    if correction != UNCORRECTED and not project.rows(kept, model=model):
        row = [model, msgspec.json.encode(correction).decode()]
        project.insert("corrections", ["model", "correction"], [row])


def stored_scorer(project: Database, generation: Generation, folder: Path) -> Scorer:
    """An encoder is too large to keep, so it must still be where it was, seen from `folder`."""
    choice = generation.analysis.emotion.scorer
    if choice == "builtin" and builtin_scorer().name == generation.model:
        return builtin_scorer()
    for (file,) in project.rows(f"SELECT file {_NAMED}", name=generation.model):
        return SmallScorer(Model.from_bytes(b64decode(file)))
    scorer = load_scorer(choice, folder, "The stored results' emotion model")
    if scorer.name != generation.model:
        raise SettingsError(
            f"The stored results were scored by {generation.model}, but {choice} is now "
            f"{scorer.name}. Put that model back, or run `moodtide replay` to use this one."
        )
    return scorer
