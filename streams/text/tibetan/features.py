"""What the segmenter looks at in a clause: the syllables around each place where it could cut."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import add

from schemas.formats.tibetan import LETTER, TSHEG, stem_and_ending

# Tibetan letters from one punctuation mark, digit or space to the next.
CLAUSE = re.compile(f"[{LETTER}]+(?:{TSHEG}[{LETTER}]+)*")

# A column has one key for each syllable of a clause, and a table of weights to look them up in.
Columns = dict[str, Sequence[str]]

_EDGE = "།"
_stem_and_ending = lru_cache(maxsize=20_000)(stem_and_ending)


class Clause:
    __slots__ = ("endings", "stems", "syllables")

    def __init__(self, text: str) -> None:
        self.syllables = text.split(TSHEG)
        self.stems, self.endings = zip(*map(_stem_and_ending, self.syllables), strict=True)

    def evidence(self) -> tuple[Columns, Columns]:
        """Returns the features for a cut after each syllable, and for a particle at its end."""
        syllables = [_EDGE, *self.syllables, _EDGE, _EDGE]
        stems = [*self.stems, _EDGE, _EDGE]
        pairs = list(map(TSHEG.join, zip(syllables, stems, strict=False)))
        for_cut: Columns = {
            "last": self.syllables,
            "next": syllables[2:-1],
            "pair before": pairs[:-2],
            "pair across": pairs[1:-1],
            "pair after": pairs[2:],
        }
        for_particle: Columns = {
            "host": self.syllables,
            "ending and next": list(map(add, self.endings, stems[1:])),
        }
        return for_cut, for_particle
