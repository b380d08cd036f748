"""Gives an encoder's layers 8-bit products, which a CPU computes twice as fast."""

from copy import deepcopy
from itertools import chain
from typing import Any

import torch

# Without VNNI, a processor adds each pair of products in 16 bits, and silently clips the sum.
# 2 * 255 * 64 just fits. Every processor gets this range, so that all compute the same.
_MOST_WEIGHT = 64
_MOST_INPUT = 127
_ZERO = 128  # inputs are unsigned
_TINY = 1e-30  # stands for the size of a row of zeros, which cannot be divided by
_POINTWISE = [1, 1], [0, 0], [1, 1], 1  # stride, padding, dilation and groups
_AS_FLOATS = 1.0, 0, torch.float32, "none", (), ""  # scale, zero, type, and no activation


def can_quantise(device: str) -> bool:
    """oneDNN's quick integer kernels are for x86. Elsewhere, floats are quicker."""
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device == "cpu" and x86 and torch.backends.mkldnn.is_available()


def quantised(model: Any) -> Any:
    """Returns a twin that shares the model's weights, and gives no gradients.

    Only the stack of layers changes. The head costs next to nothing, and its errors count most.
    """
    twin = deepcopy(model, {id(each): each for each in chain(model.parameters(), model.buffers())})
    stacks = (part for part in twin.modules() if isinstance(part, torch.nn.ModuleList))
    for part in {part for stack in stacks for part in stack.modules()}:
        if type(part) is torch.nn.Linear:  # a subclass may compute something else
            part.forward = IntegerLinear(part)  # the module stays, since some models look into it
    return twin


class IntegerLinear:
    """A linear layer in integers, with a scale for each token and for each output.

    It runs as a 1x1 convolution over a row of tokens. On AVX2, oneDNN's matrix product would pack
    the weights again at every call, which for a short text takes as long as multiplying.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        weights = linear.weight.detach()
        scales = _sizes(weights) / _MOST_WEIGHT
        whole = (weights / scales).round_().to(torch.int8)[:, :, None, None]
        scales, zeros = scales.flatten(), torch.zeros(len(weights), dtype=torch.int64)
        usual_shape = [1, linear.in_features, 1, 64]
        packed = torch.ops.onednn.qconv_prepack(whole, scales, 1.0, _ZERO, *_POINTWISE, usual_shape)
        self._weights = packed, scales, zeros
        self._bias = torch.zeros(len(weights)) if linear.bias is None else linear.bias.detach()

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        if not inputs.numel():  # an expert that was given no tokens
            return inputs.new_empty(*inputs.shape[:-1], len(self._bias))
        scales = _sizes(inputs).div_(_MOST_INPUT)
        whole = (inputs / scales).add_(_ZERO + 0.5).to(torch.uint8)
        image = whole.reshape(1, 1, -1, inputs.shape[-1]).permute(0, 3, 1, 2)
        products = torch.ops.onednn.qconv2d_pointwise(
            image, 1.0, _ZERO, *self._weights, None, *_POINTWISE, *_AS_FLOATS
        )
        outputs = products.permute(0, 2, 3, 1).reshape(*inputs.shape[:-1], -1)
        return torch.addcmul(self._bias, outputs, scales, out=outputs)


def _sizes(rows: torch.Tensor) -> torch.Tensor:
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(_TINY)
