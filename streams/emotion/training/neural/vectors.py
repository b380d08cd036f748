"""What pretrained encoders know of each character and word, as the small model's first vectors."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from schemas.errors import InputError
from streams.emotion.scoring.convolution import DIMENSIONS, WORD_DIMENSIONS, WORD_LEVELS
from streams.emotion.scoring.encoder import Encoder, Tracker
from streams.emotion.scoring.features import marked
from streams.emotion.scoring.vocabulary import (
    ALPHABET,
    LONGEST_WORD,
    NO_WORD,
    REACH,
    UNKNOWN,
    WORDS,
    Vocabulary,
)
from streams.text.tokens import load_engine

WORD_SPREAD = 1.5  # in levels. Rounding then adds about 4% to the variance.
_WORD = re.compile(rf"[\u4e00-\u9fff]{{2,{LONGEST_WORD}}}")
_OF_ONE_ENCODER = 256  # directions, so that a wider encoder counts no more
_COMMONEST = 6000  # rows, which choose the directions
_BATCH = 256

Source = tuple[Encoder, int]  # and how many of its layers read each word


@dataclass(frozen=True)
class Vectors:
    vocabulary: Vocabulary
    characters: torch.Tensor  # ALPHABET by DIMENSIONS, with a spread of 1
    words: torch.Tensor  # WORDS by WORD_DIMENSIONS, in whole levels


def source_of(name: str, layers: int) -> Source:
    encoder = Encoder.load(name)
    if layers > (most := encoder.model.config.num_hidden_layers):
        raise InputError(f"has only {most} layers")
    return encoder, layers


def vectors_for(texts: Sequence[str], sources: Sequence[Source], track: Tracker) -> Vectors:
    """Covers the commonest characters and words of the texts."""
    read = [marked(text)[:REACH] for text in texts]
    characters = _commonest(Counter("".join(read)), ALPHABET - UNKNOWN - 1)
    cut, known = load_engine("rjieba").cut, set(characters)
    found = (word for text in read for word in sorted(set(cut(text))))
    usable = Counter(word for word in found if _WORD.fullmatch(word) and known.issuperset(word))
    words = _commonest(usable, WORDS - NO_WORD - 1)

    def table(items: list[str], first: int, rows: int, dimensions: int) -> torch.Tensor:
        vectors = torch.zeros(rows, dimensions)
        if len(items) > 1:
            with torch.no_grad():
                parts = [_read(items, *source, track) for source in sources]
            parts = [_principal(part, _OF_ONE_ENCODER) for part in parts]
            joined = _principal(torch.cat(parts, dim=1), dimensions)
            vectors[first : first + len(items), : joined.shape[1]] = joined
        return vectors

    levels = WORD_SPREAD * table(words, NO_WORD + 1, WORDS, WORD_DIMENSIONS)
    return Vectors(
        Vocabulary.of(characters, words),
        table(characters, UNKNOWN + 1, ALPHABET, DIMENSIONS),
        levels.round().clip(-WORD_LEVELS, WORD_LEVELS),
    )


def _commonest(counts: Counter[str], most: int) -> list[str]:
    return [item for item, _ in counts.most_common(most)]


def _read(items: list[str], encoder: Encoder, layers: int, track: Tracker) -> torch.Tensor:
    """Returns the mean of each item's tokens, after that many layers, at a length of 1."""
    tokenizer, model = encoder.tokenizer, encoder.model.base_model
    if layers:
        means = []
        for start in track(range(0, len(items), _BATCH), "Reading words"):
            batch = tokenizer(items[start : start + _BATCH], padding=True, return_tensors="pt")
            states = model(**batch.to(model.device), output_hidden_states=True).hidden_states
            means += (states[layers] * batch["attention_mask"][..., None]).sum(dim=1)
    else:
        table = model.get_input_embeddings().weight
        # Some tokenizers begin each text with a token for a space, which says nothing.
        space, unknown = tokenizer.convert_tokens_to_ids("▁"), tokenizer.unk_token_id or 0
        tokens = tokenizer(items, add_special_tokens=False)["input_ids"]
        means = [table[[one for one in its if one != space] or [unknown]].sum(0) for its in tokens]
    return torch.nn.functional.normalize(torch.stack(means).cpu())


def _principal(vectors: torch.Tensor, most: int) -> torch.Tensor:
    """Keeps the directions in which the vectors differ most, at a spread of 1."""
    centred = vectors - vectors.mean(dim=0)
    directions = torch.linalg.svd(centred[:_COMMONEST], full_matrices=False).Vh[:most]
    reduced: torch.Tensor = centred @ directions.T
    return reduced / reduced.std().clip(min=1e-9)
