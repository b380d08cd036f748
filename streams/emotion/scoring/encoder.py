"""Runs a Hugging Face text classifier with its tokenizer. It needs the `encoder` extra."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from schemas.errors import InputError
from streams.core.arrays import Reals
from streams.emotion.scoring.features import lowered

MOST_TOKENS = 128  # of one text; the rest is not read
_MOST_CHARACTERS = 20 * MOST_TOKENS
_BATCH = 32
_GRADIENT_STEPS = 3

# Wraps the steps of a long job, given their description, to show how far it is.
Tracker = Callable[[Sequence[Any], str], Iterable[Any]]
Tokens = list[int]


@dataclass(frozen=True)
class Encoder:
    model: Any
    tokenizer: Any

    @classmethod
    def load(cls, source: str | Path, **config: Any) -> "Encoder":
        """`source` is a folder, or a name on the hub. No code of the model's own is run."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        device = "cuda" if torch.cuda.is_available() else "cpu"
        if device == "cpu":
            config["attn_implementation"] = "eager"  # the fused kernel is slow in bfloat16
        try:
            model = transformers.AutoModelForSequenceClassification.from_pretrained(
                source, trust_remote_code=False, dtype=torch.float32, **config
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        except Exception as error:  # the hub, safetensors and tokenizers share no base class
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"cannot be loaded as a Hugging Face model: {reason}") from error
        return cls(model.to(device).eval(), tokenizer)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        for weights in folder.glob("*.safetensors"):  # written for their owner's eyes alone
            shutil.copymode(folder / "config.json", weights)

    def tokens(self, texts: Sequence[str]) -> list[Tokens]:
        return list(self._encode(texts)["input_ids"])

    def forward(self, batch: Sequence[Tokens]) -> torch.Tensor:
        padded = self.tokenizer.pad({"input_ids": list(batch)}, return_tensors="pt")
        logits: torch.Tensor = self.model(**padded.to(self.model.device)).logits
        return logits.float()

    def rough_logits(self, texts: Sequence[str], track: Tracker) -> Reals:
        """Quick, but the last digits depend on the batch. That will do for teaching."""
        tokens = self.tokens(texts)
        order = np.argsort([len(each) for each in tokens], kind="stable")
        logits = np.empty((len(texts), self.model.config.num_labels), np.float32)
        with torch.no_grad(), half_precision(self.model.device.type):
            for start in track(range(0, len(texts), _BATCH), "Labelling"):
                rows = order[start : start + _BATCH]
                logits[rows] = self.forward([tokens[row] for row in rows]).cpu().numpy()
        return logits

    def attributions(self, text: str, direction: Reals) -> list[tuple[tuple[int, int], float]]:
        """Returns each token's characters and its part in `logits @ direction`.

        It uses integrated gradients.
        """
        encoded = self._encode([text], return_offsets_mapping=True, return_special_tokens_mask=True)
        device = self.model.device
        ids = torch.tensor(encoded["input_ids"], device=device)
        special = torch.tensor(encoded["special_tokens_mask"], device=device).bool()
        embed = self.model.get_input_embeddings()
        blank = embed(ids.where(special, self.tokenizer.pad_token_id)).detach()
        change = embed(ids).detach() - blank
        steps = (torch.arange(_GRADIENT_STEPS, device=device) + 0.5) / _GRADIENT_STEPS
        path = (blank + steps[:, None, None] * change).requires_grad_()
        leads = self.model(inputs_embeds=path).logits @ torch.tensor(direction).to(path)
        [gradients] = torch.autograd.grad(leads.mean(), path)
        parts = (gradients * change).sum(dim=(0, 2)).tolist()
        return list(zip(encoded["offset_mapping"][0], parts, strict=True))

    def _encode(self, texts: Sequence[str], **options: bool) -> Any:
        # bert-base-chinese knows only small letters, yet its tokenizer leaves capitals as they are.
        starts = [lowered(text[:_MOST_CHARACTERS]) for text in texts]
        return self.tokenizer(starts, truncation=True, max_length=MOST_TOKENS, **options)


def half_precision(device: str) -> torch.autocast:
    """Twice as quick or more where the hardware has bfloat16, and far slower where not."""
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device, torch.bfloat16, enabled=native)
