"""The small model and its file: a line that names the format, then compressed integers and JSON."""

import hashlib
import zlib
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.convolution import (
    CHANNELS,
    CLAUSE_CHANNELS,
    CLAUSE_STEPS,
    DIMENSIONS,
    WIDTH,
    WORD_DIMENSIONS,
    Convolution,
)
from streams.emotion.scoring.correction import UNCORRECTED, Correction, released_correction
from streams.emotion.scoring.features import BUCKETS
from streams.emotion.scoring.vocabulary import ALPHABET, WORDS, Vocabulary

WEIGHT_ONE = 64  # the fixed point of weights

_FAMILY = b"moodtide-emotion/"
_HEADER = _FAMILY + b"2\n"
_ARRAYS = np.dtype(
    [
        ("weights", "<i2", (BUCKETS, len(EMOTIONS))),
        ("bias", "<i4", len(EMOTIONS)),
        ("head_start", "<i4", len(EMOTIONS)),
        ("alphabet", "<u4", ALPHABET),
        ("embeddings", "i1", (ALPHABET, DIMENSIONS)),
        ("filters", "i1", (WIDTH, DIMENSIONS, CHANNELS)),
        ("offsets", "<i4", CHANNELS),
        ("head", "<i4", (CHANNELS + CLAUSE_CHANNELS, len(EMOTIONS))),
        ("clause_filters", "i1", (CHANNELS, CLAUSE_STEPS, CLAUSE_CHANNELS)),
        ("clause_offsets", "<i4", CLAUSE_CHANNELS),
        ("words", "<u8", WORDS),
        ("word_vectors", "i1", (WORDS, WORD_DIMENSIONS)),
        ("word_filters", "<i2", (WORD_DIMENSIONS, CHANNELS)),
    ]
)
# Version 1 knew no clauses or words. It ends where they begin, and the zeros after it add nothing.
_ARRAY_BYTES = {
    _FAMILY + b"1\n": np.dtype(_ARRAYS.descr[:7]).itemsize + 4 * CHANNELS * len(EMOTIONS),
    _HEADER: _ARRAYS.itemsize,
}
_MOST_CORRECTION_BYTES = 100_000
MAX_FILE_BYTES = 2 * _ARRAYS.itemsize


@dataclass(frozen=True, eq=False)
class Model:
    """Logits are `bias`, the convolution's, and the buckets' weights over √(their number)."""

    weights: NDArray[np.int16]  # a row for each bucket, a column for each emotion
    bias: NDArray[np.int32]
    head_start: NDArray[np.int32]  # added to the logits only to choose the label
    convolution: Convolution
    correction: Correction = UNCORRECTED
    # What it was read from, so that a version 1 file keeps its name. `replace` leaves it out.
    _file: bytes = field(default=b"", init=False, repr=False)

    @cached_property
    def name(self) -> str:
        return _name_of(self._body())

    def to_bytes(self) -> bytes:
        if self._file:
            return self._file
        deflater = zlib.compressobj(strategy=zlib.Z_RLE)  # learnt numbers repeat only as zeros
        return _HEADER + deflater.compress(self._body()) + deflater.flush()

    @classmethod
    def from_bytes(cls, raw: bytes) -> "Model":
        """The error's message continues a sentence that starts with the file's name."""
        if not raw.startswith(_FAMILY):
            raise InputError("is not a Moodtide emotion model")
        if not (size := _ARRAY_BYTES.get(raw[: len(_HEADER)])):
            raise InputError("is in a model format that this version of Moodtide cannot read")
        inflater = zlib.decompressobj()
        try:
            body = inflater.decompress(raw[len(_HEADER) :], size + _MOST_CORRECTION_BYTES)
            if len(body) < size or not inflater.eof or inflater.unused_data:
                raise InputError("is damaged or cut short")
            name, rest = _name_of(body), body[size:]
            correction = (
                msgspec.json.decode(rest, type=Correction) if rest else released_correction(name)
            )
        except (zlib.error, msgspec.DecodeError) as error:
            raise InputError("is damaged") from error
        model = cls._of(body.ljust(_ARRAYS.itemsize, b"\0"), correction)
        vars(model).update(_file=raw, name=name)
        return model

    @classmethod
    def blank(cls) -> "Model":
        return cls._of(bytes(_ARRAYS.itemsize), UNCORRECTED)

    @classmethod
    def _of(cls, body: bytes, correction: Correction) -> "Model":
        [arrays] = np.frombuffer(body, _ARRAYS, 1)
        vocabulary = Vocabulary(arrays["alphabet"], arrays["words"])
        layers = (arrays[part.name] for part in fields(Convolution)[1:])
        convolution = Convolution(vocabulary, *layers)
        return cls(arrays["weights"], arrays["bias"], arrays["head_start"], convolution, correction)

    def _body(self) -> bytes:
        net = self.convolution
        arrays: dict[str, Any] = vars(net.vocabulary) | vars(net) | vars(self)
        packed = np.array(tuple(arrays[name] for name in _ARRAYS.names or ()), _ARRAYS)
        return packed.tobytes() + msgspec.json.encode(self.correction)


def _name_of(body: bytes) -> str:
    return "small-" + hashlib.sha256(body).hexdigest()[:12]
