"""Tells languages apart by their script."""

import re
from typing import Literal

Language = Literal["zh", "bo", "und"]

HAN = "\u3400-\u9fff\U00020000-\U000323af"
TIBETAN_LETTER = "\u0f40-\u0fbc"

_HAN = re.compile(f"[{HAN}]+")
_TIBETAN_SYLLABLE = re.compile(f"[{TIBETAN_LETTER}]+")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_RIVAL_SCRIPT = re.compile(f"{_KANA.pattern}|{_HANGUL.pattern}|[{TIBETAN_LETTER}]")
_FOREIGN_WORD = re.compile(rf"[^\W\d_{HAN}{TIBETAN_LETTER}]{{2,}}")
_LETTER = re.compile(r"[^\W\d_]")
# Posts are full of English names, so a few Chinese or Tibetan syllables outweigh many other words.
_FOREIGN_WORDS_PER_SYLLABLE = 3


def language_of(text: str) -> Language:
    """`zh` for Chinese, `bo` for Tibetan, and `und` for anything else."""
    rest = _HAN.sub("", text)
    han = len(text) - len(rest)
    # Most posts end here: a foreign word takes two letters, and the rest has too few to matter.
    if len(rest) < 2 * _FOREIGN_WORDS_PER_SYLLABLE * han and not _RIVAL_SCRIPT.search(rest):
        return "zh"
    if (syllables := len(_TIBETAN_SYLLABLE.findall(text))) > han:
        return "und" if _is_foreign(text, syllables) else "bo"
    # Japanese news is half Han characters, while Chinese borrows a kana or two, such as の.
    kana = len(_KANA.findall(text))
    if len(_HANGUL.findall(text)) >= han or (kana > 2 and 2 * kana >= han):
        return "und"
    return "und" if _is_foreign(text, han) else "zh"


def _is_foreign(text: str, syllables: int) -> bool:
    return len(_FOREIGN_WORD.findall(text)) > _FOREIGN_WORDS_PER_SYLLABLE * syllables


def is_wordless(text: str) -> bool:
    """Whether a text is only emoji, digits and punctuation, which belong to every language."""
    return not _LETTER.search(text)
