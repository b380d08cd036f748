"""The closed sets of names that requests and rows use."""

from typing import TYPE_CHECKING, Literal

from streams.core.labels import EMOTIONS
from streams.emotion.similarity.normalized import SERIES

# msgspec validates and describes a Literal, and a type checker cannot make one from a tuple.
if TYPE_CHECKING:
    Emotion = str
    Series = str
else:
    Emotion = Literal[EMOTIONS]
    Series = Literal[SERIES]
