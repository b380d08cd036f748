"""jieba, in Rust or in Python. Both have the same dictionary and the same model."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from schemas.errors import SettingsError
from schemas.settings.vocabulary import JIEBA_IS_MISSING, Engine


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
