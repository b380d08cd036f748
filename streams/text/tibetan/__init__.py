"""Tibetan words. The model is read when the first run is cut.

Every function here takes text that has been through `simplify`.
"""

import re
from functools import cache
from importlib.resources import files

from schemas.formats.tibetan import TSHEG, lacks_final_letter
from streams.text.tibetan.features import CLAUSE
from streams.text.tibetan.model import Model
from streams.text.tibetan.terms import is_term

__all__ = ["RUN", "cut", "headword", "is_term"]

RUN = "[\u0f00-\u0fff]+"

_PIECE = re.compile(f"({CLAUSE.pattern})|[\u0f20-\u0f33]+|[^{TSHEG}\\s\0]")


@cache
def _model() -> Model:
    return Model.from_bytes(files(__package__).joinpath("builtin.model").read_bytes())


def cut(run: str) -> list[str]:
    """The words of a run in order. Punctuation and numbers are pieces of their own."""
    words: list[str] = []
    for piece in _PIECE.finditer(run):
        words += _model().cut(piece[1]) if piece[1] else [piece[0]]
    return words


def headword(word: str) -> str:
    """A word as it is spelt alone: ནམ་མཁའི is cut into ནམ་མཁ and འི, and the word is ནམ་མཁའ."""
    return f"{word}འ" if word in _model().clipped or lacks_final_letter(word) else word
