"""Tells the Tibetan words that can be hot from grammar, numbers and dates."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from schemas.formats.tibetan import CONSONANT, TSHEG

# One letter alone is a particle, a piece of a name, or the mouth of a face such as (´ཀ`).
_WORD = re.compile(f"[{CONSONANT}].")


def is_term(word: str) -> bool:
    return bool(_WORD.match(word)) and not _worthless().fullmatch(word + TSHEG)


@cache
def _worthless() -> re.Pattern[str]:
    lists = tomllib.loads(files(__package__).joinpath("stop_words.toml").read_text("utf-8"))
    word, head = _any_of(*lists["words"].values()), _any_of(*lists["heads"].values())
    negation, tail = (_any_of(lists["affixes"][name]) for name in ("negations", "tails"))
    small, large, joining, after, time = (
        _any_of(lists["numbers"][name]) for name in ("small", "large", "joining", "after", "times")
    )
    number = f"(?:{joining}|{small}|{large})*(?:{small}{_any_of('པ བ')}?|{large}){after}*"
    date = f"{time}(?:{number}|{_any_of('འདི དེ')})?"
    return re.compile(f"{word}|{negation}?{head}{tail}*|{number}|{date}")


def _any_of(*lists: str) -> str:
    """A pattern for one of the listed words, with the tsheg after it."""
    return f"(?:(?:{'|'.join(' '.join(lists).split())}){TSHEG})"
