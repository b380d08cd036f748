"""Patterns that ClickHouse looks for in stored texts, and the one that narrows a search.

Stored texts are not folded, so SQL cannot tell whether one holds a phrase. It can rule most texts
out. Call the letters, digits and symbols of a folded text its skeleton. Where the matcher finds a
phrase, the phrase's skeleton is a piece of the text's. Each character of the text as written adds
its own piece to that skeleton, whatever stands beside it, with the few exceptions listed below.
A phrase with no such skeleton, being Korean or all punctuation, is narrowed by its marks instead.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from schemas.formats.folding import simplify
from schemas.matcher import ALIKE_MARKS

# What a character folds to only beside certain others, as 藉 does in 藉口.
_FOLDED_IN_CONTEXT = [
    *zip(
        "么俱哩噁坏彷沈甦畫瞭藉衹覆逕鉅鍊鍾麼",
        "幺具里𫫇坯仿沉苏划了借只复迳钜链锺麽",
        strict=True,
    ),
    ("ཊ", "གས"),
]
_END_OF_FOLDABLE = 0x40000  # the later planes hold no letters
_BLOCK = 0x2000  # characters that are folded in one call
# Each character that this refuses adds to a skeleton, and so cannot lie between two of its letters.
_BETWEEN_LETTERS = "[^0-9A-Za-z\u4e00-\u9fff\u0f40-\u0f47\u0f49-\u0f69]*"
_LENIENT = re.compile("[" + "".join(ALIKE_MARKS) + "\u0f00-\u0fff]")  # and Tibetan marks
_FEW_FORMS = 4  # looking for each of more takes longer than the regular expression does


class Pattern(NamedTuple):
    """A match has one character of each of the `traces`, which are far quicker to look for."""

    regex: str  # for ClickHouse's `match`
    traces: tuple[str, ...] = ()

    def condition(self, columns: Sequence[str], parameter: str) -> str:
        """SQL that holds where any of the columns matches. `parameter` carries the `regex`."""

        def test(column: str) -> str:
            traces = (
                " OR ".join(f"position({column}, unhex('{s.encode().hex()}')) > 0" for s in signs)
                for signs in self.traces
            )
            matching = f"match({column}, {{{parameter}:String}})"
            return " AND ".join([*(f"({trace})" for trace in traces), matching])

        return f"({' OR '.join(map(test, columns))})"


def candidates_for(phrase: str) -> Pattern:
    """Matches every text in which the matcher finds this folded phrase, and a few others."""
    # A Tibetan particle may take the place of a final འ.
    skeleton = _skeleton if _skeleton(phrase) else _marks
    letters = skeleton(phrase).removesuffix("འ")
    variants, ligatures = _written_forms(skeleton)
    classes = ([letter, *variants.get(letter, ())] for letter in letters)
    regex = _BETWEEN_LETTERS.join(map(_any_of, classes))
    # A character that stands for several letters, such as ™, makes a candidate by itself.
    if several := {sign for letter in letters for sign in ligatures.get(letter, ())}:
        regex += f"|{_any_of(several)}"
    forms = (
        "".join([letter, *variants.get(letter, ()), *ligatures.get(letter, ())])
        for letter in dict.fromkeys(letters)
    )
    traces = [signs for signs in sorted(forms, key=len) if len(signs) <= _FEW_FORMS]
    return Pattern(regex, tuple(traces[:2]))


def _any_of(signs: Iterable[str]) -> str:
    return f"[{re.escape(''.join(sorted(signs)))}]"


def _skeleton(folded: str) -> str:
    """Korean is left out, since each of its 11,000 syllables would count as a ligature."""
    return "".join(
        sign
        for sign in unicodedata.normalize("NFKD", folded)
        if unicodedata.category(sign)[0] in "LNS" and not "\u1100" <= sign <= "\u11ff"
    )


def _marks(folded: str) -> str:
    """Korean letters, and the punctuation that the matcher takes literally."""
    return "".join(
        sign
        for sign in unicodedata.normalize("NFKD", folded)
        if "\u1100" <= sign <= "\u11ff"
        or (unicodedata.category(sign)[0] == "P" and not _LENIENT.match(sign))
    )


@cache
def _written_forms(
    skeleton: Callable[[str], str],
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Returns, by letter, the characters that fold to it alone and those that fold to more."""
    variants: dict[str, list[str]] = defaultdict(list)
    ligatures: dict[str, list[str]] = defaultdict(list)
    for sign, folded in (*_folded_alone(), *_FOLDED_IN_CONTEXT):
        letters = skeleton(folded)
        for letter in set(letters):
            (ligatures if len(letters) > 1 else variants)[letter].append(sign)
    return dict(variants), dict(ligatures)


def _folded_alone() -> Iterator[tuple[str, str]]:
    """Yields each character that folding changes, and what it becomes."""
    for first in range(0, _END_OF_FOLDABLE, _BLOCK):
        signs = list(filter(str.isprintable, map(chr, range(first, first + _BLOCK))))
        folded = unicodedata.normalize("NFKD", simplify("\n".join(signs)).casefold())
        yield from ((a, b) for a, b in zip(signs, folded.splitlines(), strict=True) if a != b)
