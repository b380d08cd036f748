"""The small model and its file: one line that names the format, then compressed integers."""

import hashlib
import zlib
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.convolution import ALPHABET, CHANNELS, DIMENSIONS, WIDTH, Convolution
from streams.emotion.scoring.features import BUCKETS

WEIGHT_ONE = 64  # the fixed point of weights

_FAMILY = b"moodtide-emotion/"
_HEADER = _FAMILY + b"1\n"
_BODY = np.dtype(
    [
        ("weights", "<i2", (BUCKETS, len(EMOTIONS))),
        ("bias", "<i4", len(EMOTIONS)),
        ("head_start", "<i4", len(EMOTIONS)),
        ("alphabet", "<u4", ALPHABET),
        ("embeddings", "i1", (ALPHABET, DIMENSIONS)),
        ("filters", "i1", (WIDTH, DIMENSIONS, CHANNELS)),
        ("offsets", "<i4", CHANNELS),
        ("head", "<i4", (CHANNELS, len(EMOTIONS))),
    ]
)
MAX_FILE_BYTES = 2 * _BODY.itemsize


@dataclass(frozen=True, eq=False)
class Model:
    """Logits are `bias`, the convolution's, and the buckets' weights over √(their number)."""

    weights: NDArray[np.int16]  # a row for each bucket, a column for each emotion
    bias: NDArray[np.int32]
    head_start: NDArray[np.int32]  # added to the logits only to choose the label
    convolution: Convolution
    # What it was read from, since compressing takes over half a second. `replace` leaves it out.
    _file: bytes = field(default=b"", init=False, repr=False)

    @property
    def name(self) -> str:
        return "small-" + hashlib.sha256(self._body()).hexdigest()[:12]

    def to_bytes(self) -> bytes:
        return self._file or _HEADER + zlib.compress(self._body())

    @classmethod
    def from_bytes(cls, raw: bytes) -> "Model":
        """The error's message continues a sentence that starts with the file's name."""
        if not raw.startswith(_FAMILY):
            raise InputError("is not a Moodtide emotion model")
        if not raw.startswith(_HEADER):
            raise InputError("is in a model format that this version of Moodtide cannot read")
        inflater = zlib.decompressobj()
        try:
            inflated = inflater.decompress(raw[len(_HEADER) :], _BODY.itemsize + 1)
        except zlib.error as error:
            raise InputError("is damaged") from error
        if len(inflated) != _BODY.itemsize or not inflater.eof or inflater.unused_data:
            raise InputError("is damaged or cut short")
        model = cls._of(inflated)
        object.__setattr__(model, "_file", raw)
        return model

    @classmethod
    def blank(cls) -> "Model":
        return cls._of(bytes(_BODY.itemsize))

    @classmethod
    def _of(cls, raw: bytes) -> "Model":
        [body] = np.frombuffer(raw, _BODY)
        convolution = Convolution(*(body[part.name] for part in fields(Convolution)))
        return cls(body["weights"], body["bias"], body["head_start"], convolution)

    def _body(self) -> bytes:
        arrays: dict[str, Any] = vars(self.convolution) | vars(self)
        return np.array(tuple(arrays[name] for name in _BODY.names or ()), _BODY).tobytes()
