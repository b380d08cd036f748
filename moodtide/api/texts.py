"""`moodtide.analyze`"""

import sys
from collections.abc import Iterable, Mapping
from numbers import Number
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from moodtide.analysis import MAX_CHARACTERS, analyze_texts
from moodtide.project import ProjectFolder
from producers.sources.values import storable
from schemas.errors import InputError
from streams.emotion.scoring.loading import load_scorer
from streams.enrich.analyzer import Analyzer

_TEXTS_A_BATCH = 500


def analyze(
    texts: str | Iterable[object], *, folder: str | PathLike[str] = "."
) -> list[dict[str, Any]]:
    """Segments and scores texts with no service, by the model and dictionary of `folder`.

    There is a row for each text, in order, and for each missing value too.
    """
    if isinstance(texts, str):
        texts = [texts]
    if isinstance(texts, bytes | Mapping) or hasattr(texts, "columns") or not np.iterable(texts):
        raise InputError(
            f"`texts` is a {type(texts).__name__}. Give a text, or a list or one column of them."
        )
    given = [_text(value, place) for place, value in enumerate(texts)]
    project = ProjectFolder.open(Path(folder).expanduser())
    scorer = load_scorer(project.settings.emotion.scorer, project.folder)
    analyzer = Analyzer(scorer, vocabulary=project.settings.words.vocabulary)
    rows = []
    for first in range(0, len(given), _TEXTS_A_BATCH):
        batch = given[first : first + _TEXTS_A_BATCH]
        rows += analyze_texts(analyzer, [storable(text or "") for text in batch])
    return [row | {"text": text} for row, text in zip(rows, given, strict=True)]


def _text(value: object, place: int) -> str | None:
    if _is_missing(value):
        return None
    if not isinstance(value, str | Number):  # a spreadsheet makes a number of the post 666
        raise InputError(f"texts[{place}] is a {type(value).__name__}, not a text.")
    if len(text := str(value)) > MAX_CHARACTERS:
        raise InputError(f"texts[{place}] is longer than {MAX_CHARACTERS:,} characters.")
    return text


def _is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")  # whoever has its NA has loaded it
    if pandas and value is pandas.NA:
        return True
    return value is None or (isinstance(value, Number) and value != value)
