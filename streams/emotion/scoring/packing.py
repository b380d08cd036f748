"""Runs a batch of texts end to end in one row, so that none is padded.

A text gets exactly the logits that it gets alone. Integer products are exact, and the rest of a
layer works token by token, except for attention. That, like the head, is done text by text.
"""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from streams.emotion.scoring.encoder import Tokens

# Where each kind keeps its layers. These learn a token's position from its embedding alone.
_STACKS = {
    "bert": "encoder",
    "distilbert": "transformer",
    "roberta": "encoder",
    "xlm-roberta": "encoder",
}
_ATTENTION = "moodtide_packed"
_VECTOR = 32  # floats that torch takes at a time. Any left over go through code that rounds apart


def can_pack(model: Any) -> bool:
    if model.config.model_type not in _STACKS or getattr(model.config, "is_decoder", False):
        return False
    linears = (part for part in _stack(model).modules() if isinstance(part, torch.nn.Linear))
    return all(linear.out_features % _VECTOR == 0 for linear in linears)


class Packed:
    """Takes a model apart. It must be quantised: a float product rounds by its number of rows."""

    def __init__(self, model: Any) -> None:
        transformers.AttentionInterface.register(_ATTENTION, _attend_within_texts)
        self._model = model
        self._model.set_attn_implementation(_ATTENTION)
        self._layers = _stack(self._model).layer
        _stack(self._model).layer = torch.nn.ModuleList([_Given()])

    def forward(self, batch: Sequence[Tokens]) -> torch.Tensor:
        texts = [torch.tensor([tokens]) for tokens in batch]
        lengths = [len(tokens) for tokens in batch]
        states = torch.cat([self._model.base_model.embeddings(ids) for ids in texts], dim=1)
        for layer in self._layers:
            states = layer(states, lengths=lengths)
        # These kinds' heads read only the first token.
        pairs = zip(texts, states.split(lengths, dim=1), strict=True)
        return torch.cat([self._model(ids[:, :1], given=own[:, :1]).logits for ids, own in pairs])


class _Given(torch.nn.Module):  # type: ignore[misc]
    """Stands in for the layers, to hand the model's own head what they gave."""

    def forward(self, *_: Any, given: torch.Tensor, **__: Any) -> torch.Tensor:
        return given


def _stack(model: Any) -> Any:
    return getattr(model.base_model, _STACKS[model.config.model_type])


def _attend_within_texts(
    _module: Any,
    queries: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    _mask: None,
    *,
    lengths: list[int],
    scaling: float,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    texts = zip(*(each.split(lengths, dim=2) for each in (queries, keys, values)), strict=True)
    attend = torch.nn.functional.scaled_dot_product_attention
    return torch.cat([attend(*text, scale=scaling).transpose(1, 2) for text in texts], dim=1), None
