"""Sends each script to what can cut it: jieba (in Rust or Python), the Tibetan model or nothing."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from schemas.errors import SettingsError
from schemas.settings.vocabulary import JIEBA_IS_MISSING, Engine
from streams.text import tibetan

# jieba would cut words in these scripts, and those with accents, into single letters.
_SCRIPTS = (
    "\u0620-\u065f\u066e-\u06d3",  # Arabic and Uyghur
    "\u0e01-\u0e4e",  # Thai
    "\u1820-\u18aa",  # Mongolian
    "\u3041-\u3096",  # hiragana
    "\u30a1-\u30fa\u30fc",  # katakana
    "\uac00-\ud7a3",  # Hangul
)
_LETTER = "a-zß-öø-ɏ\u0300-\u036f\u0386-\u04ff\u1e00-\u1eff"  # with Greek and Cyrillic
# don't, wi-fi, at&t, gpt-5.5, 3.5% and c++ are one word each. 2026kpl is a year and a word.
SPELLED = re.compile(
    rf"(?:19|20)\d\d(?=[a-z]{{3}})|[{_LETTER}0-9]+"
    rf"(?:(?:[-_]|(?<=[a-z])['’&](?=[a-z])|(?<=[0-9])\.(?=[0-9]))[{_LETTER}0-9]+)*"
    r"(?:(?<=[0-9])%|(?<=[a-z])\+\+)?"
)
TIBETAN = re.compile("[\u0f00-\u0fff]")
_ANY_SCRIPT = "|".join([SPELLED.pattern, tibetan.RUN, *(f"[{script}]+" for script in _SCRIPTS)])
# One set of first characters is far quicker to look for than each alternative in turn.
_NOT_CHINESE = re.compile(f"(?=[{_LETTER}0-9\u0f00-\u0fff{''.join(_SCRIPTS)}])({_ANY_SCRIPT})")
_LONGEST_MIXED = 4  # letters in a word of the dictionary, such as visa卡


class Jieba(NamedTuple):
    """The dictionary spells its few Latin letters in capitals, as in A股 and T恤."""

    cut: Callable[[str], list[str]]
    has_word: Callable[[str], bool]


@cache
def load_engine(choice: Engine) -> Jieba:
    if choice == "jieba":
        return _original()
    import rjieba

    return Jieba(rjieba.cut, rjieba.has_word)


def _original() -> Jieba:
    try:
        import jieba
    except ImportError as error:
        raise SettingsError(f"words.{JIEBA_IS_MISSING}") from error
    tokenizer = jieba.Tokenizer()
    # Left to itself, it logs its start and trusts a cache in the machine's temporary folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return Jieba(tokenizer.lcut, lambda word: bool(tokenizer.FREQ.get(word)))


def tokens_of(text: str, jieba: Jieba) -> list[str]:
    """`text` is in lower case. jieba sees no letters, or it would find a股 in nba股票."""
    pieces = _NOT_CHINESE.split(text)
    before = pieces[0]
    tokens: list[str] = []
    for place in range(1, len(pieces), 2):
        word, after = pieces[place], pieces[place + 1]
        if len(word) <= _LONGEST_MIXED and word.isascii() and not word.isdigit():
            before, word, after = _mixed(before, word, after, jieba)
        tokens += jieba.cut(before)
        if not word.isascii() and TIBETAN.match(word):
            tokens += tibetan.cut(word)
        else:
            tokens.append(word)
        before = after
    return tokens + jieba.cut(before)


def _mixed(before: str, letters: str, after: str, jieba: Jieba) -> tuple[str, str, str]:
    """Gives the letters the characters that make a word with them, as in t恤, 4s店 and 大s."""
    for length in (2, 1):
        if len(after) >= length and jieba.has_word(letters.upper() + after[:length]):
            return before, letters + after[:length], after[length:]
    if before and jieba.has_word(before[-1] + letters.upper()):
        return before[:-1], before[-1] + letters, after
    return before, letters, after
