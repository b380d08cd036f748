"""Finds typed words in texts as they were written, where a watch would find them.

A watch folds each text before it looks. Stored texts are not folded, so here each typed character
becomes the class of all that fold to it. The patterns are for ClickHouse's `match`.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import chain

from schemas.errors import InputError
from schemas.formats import tibetan
from schemas.formats.folding import fold, simplify
from schemas.matcher import HAN
from streams.text.pattern import Pattern

LONGEST_SEARCH = 100
MOST_WORDS = 8

# Letters and signs, Chinese, compatible and full-width forms, and styled letters.
_FOLDABLE = ((0x21, 0xA000), (0xF900, 0xFFF0), (0x1D400, 0x1D800))
_LOOK_ALIKES = ("'‘’", "·•‧・", '"“”')
_LATIN, _DIGIT = "a-zA-Zａ-ｚＡ-Ｚ", "0-9０-９"
_SCRIPTS = {name: re.compile(f"[{name}]") for name in (_LATIN, _DIGIT, HAN)}
_ZERO_WIDTH = "[\u200b-\u200f\u2060\ufe0f\ufeff]*"
_TIBETAN = re.compile("[\u0f00-\u0fff]")
_TIBETAN_EDGES = {
    f"(?<![{tibetan.LETTER}])": f"(?:^|[^{tibetan.LETTER}])",
    f"(?![{tibetan.LETTER}])": f"(?:[^{tibetan.LETTER}]|$)",
}


def patterns_of(search: str | None) -> tuple[Pattern, ...]:
    """One for each word between spaces."""
    if search is None:
        return ()
    if len(search := str(search)) > LONGEST_SEARCH:
        raise InputError(f"A search has at most {LONGEST_SEARCH} characters.")
    if any("\ud800" <= sign <= "\udfff" for sign in search):
        raise InputError("The search is not UTF-8 text.")
    words = list(dict.fromkeys(filter(None, map(fold, search.split()))))
    if not 1 <= len(words) <= MOST_WORDS:
        raise InputError(f"A search has from 1 to {MOST_WORDS} words, and this has {len(words)}.")
    return tuple(_tibetan(word) if _TIBETAN.search(word) else _pattern(word) for word in words)


def _pattern(word: str) -> Pattern:
    """It finds "ai" in "ai芯片" but not in "said", and 小米su7 in "小米 SU 7"."""
    scripts = [next((name for name, s in _SCRIPTS.items() if s.match(sign)), "") for sign in word]
    pattern = _any_form(word[0])
    for sign, before, script in zip(word[1:], scripts, scripts[1:], strict=False):
        is_seam = before and script and before != script
        pattern += _ZERO_WIDTH + ("[ \u3000]?" if is_seam else "") + _any_form(sign)
    if scripts[0] in (_LATIN, _DIGIT):
        pattern = f"(?:^|[^{scripts[0]}]){pattern}"
    if scripts[-1] in (_LATIN, _DIGIT):
        pattern += f"(?:[^{scripts[-1]}]|$)"
    # A letter has dozens of forms, which take longer to look for than the pattern does.
    chinese = [_forms_of(sign) for sign in _SCRIPTS[HAN].findall(word)]
    return Pattern(pattern, tuple(sorted(chinese, key=len)[:2]))


def _tibetan(word: str) -> Pattern:
    """ClickHouse's patterns cannot look around, so they take in the sign beside the word."""
    pattern = tibetan.whole_syllables(word)
    for looking, taking in _TIBETAN_EDGES.items():
        pattern = pattern.replace(looking, taking)
    return Pattern(f"(?i){pattern}")


def _any_form(sign: str) -> str:
    return "[" + "".join(rf"\x{{{ord(form):x}}}" for form in _forms_of(sign)) + "]"


def _forms_of(sign: str) -> str:
    alike = next((marks for marks in _LOOK_ALIKES if sign in marks), sign)
    return "".join(sorted({*alike, *chain.from_iterable(_forms().get(one, ()) for one in alike)}))


@cache
def _forms() -> dict[str, list[str]]:
    """The other characters that fold to each."""
    signs = [sign for span in _FOLDABLE for sign in map(chr, range(*span)) if sign.isprintable()]
    forms = defaultdict(list)
    for sign, folded in zip(signs, simplify("\n".join(signs)).casefold().split("\n"), strict=True):
        if folded != sign:
            forms[folded].append(sign)
    return dict(forms)
