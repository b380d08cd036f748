"""A Hugging Face classifier as a scorer: one from `moodtide train --encoder`, or anyone's."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import xxhash
from numpy.typing import NDArray

from schemas.errors import InputError
from streams.core.arrays import Reals
from streams.core.labels import EMOTIONS, LABELS_BY_NAME, SCALE
from streams.emotion.scoring.correction import Correction
from streams.emotion.scoring.encoder import Encoder
from streams.emotion.scoring.inference import Inference
from streams.emotion.scoring.scorer import LABEL_SIGNS, Score, towards
from streams.emotion.scoring.shares import NEVER, fixed, log_softmax, scores_of


class Classifier:
    """Its labels are read as those of a labelled file are. `positive` makes it polarity-only."""

    quick = False

    def __init__(self, source: str | Path) -> None:
        self.encoder = Encoder.load(source)
        config = self.encoder.model.config
        self._labels = [_label(config.id2label[place]) for place in range(config.num_labels)]
        self.knows_emotions = set(self._labels) <= set(EMOTIONS)
        self._emotions = np.equal.outer(self._labels, EMOTIONS).astype(float)
        calibration = getattr(config, "moodtide", {})
        self._temperature = calibration.get("temperature", 1)
        self._head_start = fixed(np.array(calibration.get("head_start", 0)))
        self.correction = msgspec.convert(calibration.get("correction", {}), Correction)

        digest = xxhash.xxh3_64(json.dumps([self._labels, calibration], sort_keys=True).encode())
        for values in self.encoder.model.state_dict().values():
            digest.update(values.cpu().contiguous().numpy())
        self.name = "encoder-" + digest.hexdigest()[:12]

    @cached_property
    def inference(self) -> Inference:
        """Made on demand, since teaching and cues need only the encoder as it was loaded."""
        return Inference(self.encoder)

    def score(self, texts: Sequence[str]) -> list[Score]:
        logits = self.inference.logits(texts)
        if self.knows_emotions:
            return scores_of(fixed(np.log(self.chances(logits).clip(NEVER))), self._head_start)
        polarities = self._by_label(logits) @ [LABEL_SIGNS[label] for label in self._labels]
        return [Score(None, None, round(polarity * SCALE)) for polarity in polarities.tolist()]

    def chances(self, logits: Reals) -> Reals:
        """Returns the probabilities of the six emotions."""
        chances: Reals = self._by_label(logits) @ self._emotions
        return chances

    def pushes(self, texts: Sequence[str], emotions: Sequence[str]) -> list[NDArray[np.float64]]:
        return [self._pushes(*pair) for pair in zip(texts, emotions, strict=True)]

    def _by_label(self, logits: Reals) -> Reals:
        chances: Reals = np.exp(log_softmax(logits / self._temperature))
        return chances

    def _pushes(self, text: str, emotion: str) -> NDArray[np.float64]:
        pushes = np.zeros(len(text))
        if self.knows_emotions:
            direction = self._emotions @ towards(emotion) / self._temperature
            for (start, end), push in self.encoder.attributions(text, direction):
                pushes[start:end] += push / max(end - start, 1)
        return pushes


def _label(name: str) -> str:
    """Reads a label by its first word, as in `positive (stars 4 and 5)`."""
    words = re.findall(r"\w+", name.casefold())
    if not words or words[0] not in LABELS_BY_NAME:
        raise InputError(
            f"has the label {name!r}, which names no emotion or polarity. Fine-tune it with "
            "`moodtide train --encoder`, or name its labels under id2label in its config.json"
        )
    return LABELS_BY_NAME[words[0]]
