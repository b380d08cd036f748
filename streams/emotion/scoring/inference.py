"""Finds an encoder's logits quickly, and the same whatever the batch or the number of threads."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import torch

from streams.core.arrays import Reals
from streams.emotion.scoring.encoder import Encoder, Tokens
from streams.emotion.scoring.packing import Packed, can_pack
from streams.emotion.scoring.quantised import can_quantise, quantised
from streams.emotion.scoring.shares import log_softmax

log = logging.getLogger(__name__)

_BATCH_TOKENS = 384  # more would no longer fit the processor's cache
_MOST_MOVED = 0.05  # the probability that quantising may move between labels, on average
_TRIAL_TEXTS = (
    "今天终于见到你了，太开心了[哈哈]",
    "排了两个小时的队，居然说下班了？！",
    "一路走好，再也见不到了",
    "半夜听到敲门声，不敢出去看",
    "没想到结局是这样的",
    "会议将于8月12日上午举行。",
    "还行吧",
    "呵呵，真有你的",
)

Forward = Callable[[Sequence[Tokens]], torch.Tensor]


class Inference:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._forward: Forward = partial(_one_by_one, encoder)
        self.quantised = can_quantise(encoder.model.device.type) and self._try_integers()

    def logits(self, texts: Sequence[str]) -> Reals:
        return self._logits(self._forward, texts)

    def _try_integers(self) -> bool:
        """Some models have a few huge activations, beside which 8 bits lose all the others."""
        expected = self.logits(_TRIAL_TEXTS)
        try:
            forward = _in_integers(self._encoder)
            moved = _moved(expected, self._logits(forward, _TRIAL_TEXTS))
        except (AttributeError, RuntimeError, TypeError) as error:  # anyone's model, on any torch
            log.warning("The encoder cannot be quantised, so it runs more slowly: %s", error)
            return False
        if moved <= _MOST_MOVED:
            self._forward = forward
            return True
        log.warning("Quantising would change the encoder's scores, so it runs more slowly.")
        return False

    def _logits(self, forward: Forward, texts: Sequence[str]) -> Reals:
        """Threads take a batch each, since floats round by how an operation is shared out."""
        if not texts:
            return np.empty((0, self._encoder.model.config.num_labels))
        tokens = self._encoder.tokens(texts)
        run = partial(_without_gradients, forward)
        if self._encoder.model.device.type != "cpu":
            return run(tokens)
        threads = torch.get_num_threads()
        try:
            with ThreadPoolExecutor(threads, "encoder", _keep_to_one_thread) as pool:
                return np.concatenate(list(pool.map(run, _batches(tokens, threads))))
        finally:
            torch.set_num_threads(threads)  # or threads that start later would inherit the 1


def _in_integers(encoder: Encoder) -> Forward:
    model = quantised(encoder.model)
    if can_pack(model):
        return Packed(model).forward
    return partial(_one_by_one, replace(encoder, model=model))


def _one_by_one(encoder: Encoder, batch: Sequence[Tokens]) -> torch.Tensor:
    """Padding would change how floats are rounded."""
    return torch.cat([encoder.forward([tokens]) for tokens in batch])


def _without_gradients(forward: Forward, batch: Sequence[Tokens]) -> Reals:
    with torch.no_grad():
        logits: Reals = forward(batch).cpu().double().numpy()
    return logits


def _keep_to_one_thread() -> None:
    torch.get_num_threads()  # a thread's first call takes the process's number, undoing any other
    torch.set_num_threads(1)


def _batches(texts: Sequence[Tokens], threads: int) -> Iterator[Sequence[Tokens]]:
    """Cuts the texts into runs of about equal work, as many for each thread."""
    ends = np.cumsum([len(tokens) for tokens in texts])
    count = threads * -(-ends[-1] // (threads * _BATCH_TOKENS))
    cuts = {0, *np.searchsorted(ends, np.linspace(0, ends[-1], count + 1), "right").tolist()}
    return (texts[start:end] for start, end in pairwise(sorted(cuts)))


def _moved(before: Reals, after: Reals) -> float:
    change = np.exp(log_softmax(after)) - np.exp(log_softmax(before))
    return float(np.abs(change).sum(axis=1).mean() / 2)
