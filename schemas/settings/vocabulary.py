"""What a project adds to the segmenter: its own words, stop words and muted hashtags."""

import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import Annotated, Literal

import msgspec

from schemas.formats import tibetan
from schemas.formats.folding import simplify
from schemas.settings.fields import Name, Section

Engine = Literal["rjieba", "jieba"]

MAX_WORDS = 100_000  # every generation keeps a copy, and every command reads it
MAX_LINE = 100
JIEBA_IS_MISSING = (
    'segmenter: "jieba" is not installed. Install Moodtide with its jieba extra: '
    "run `pip install '.[jieba]'` in its source folder."
)

_Words = Annotated[tuple[Name, ...], msgspec.Meta(max_length=MAX_WORDS)]

# jieba's `word [frequency] [tag]`, also as a spreadsheet saves those three columns.
_ENTRY = re.compile(
    r"(?P<word>.+?)"
    r"(?:[ \t,;]+(?P<frequency>\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d+)?)?"
    r"(?:(?:[ \t,;]+(?=[a-z]+$|N[RSTZ]?$|PER$|LOC$|ORG$)| *[\t,;][ \t,;]*)(?P<tag>[A-Za-z]+))?"
)
_NOUN_TAG = re.compile("n[a-z]?|nrt|nrfg|eng|per|loc|org|person|place|organi[sz]ation")
_LIST_MARKS = re.compile("[\t,;、]")
_UNSEEN = re.compile('["\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff]')  # with a cell's quotes


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    word: str
    frequency: int = 1  # settles which of two overlapping words is kept; 0 takes a word apart
    tag: str = ""


class Vocabulary(msgspec.Struct, frozen=True, kw_only=True, cache_hash=True):
    """A project's words, sorted and folded, so that only a change of meaning is a change."""

    segmenter: Engine = "rjieba"
    dictionary: tuple[Entry, ...] = ()
    stop_words: tuple[str, ...] = ()
    muted_hashtags: tuple[str, ...] = ()


class WordSettings(Section, frozen=True, kw_only=True):
    """Loading the settings adds the lines of the files to `dictionary` and `stop_words`."""

    segmenter: Engine = "rjieba"
    dictionary: _Words = ()
    dictionary_files: tuple[str, ...] = ()
    stop_words: _Words = ()
    stop_word_files: tuple[str, ...] = ()
    muted_hashtags: _Words = ()

    def __post_init__(self) -> None:
        # Said here, before a generation that no worker could build is made with it.
        if self.segmenter == "jieba" and not find_spec("jieba"):
            raise ValueError(JIEBA_IS_MISSING)

    @property
    def vocabulary(self) -> Vocabulary:
        entries = {e.word: e for line in _plain(self.dictionary) for e in _entries(line)}
        stop_words = (word for line in _plain(self.stop_words) for word in _LIST_MARKS.split(line))
        hashtags = (tag for line in _plain(self.muted_hashtags) for tag in line.split("#"))
        return Vocabulary(
            segmenter=self.segmenter,
            dictionary=tuple(entries[word] for word in sorted(entries) if word),
            stop_words=tuple(sorted(set(map(canonical, stop_words)) - {""})),
            muted_hashtags=tuple(sorted(set(map(canonical, hashtags)) - {""})),
        )


def canonical(simplified: str) -> str:
    """The one spelling by which a word or a hashtag is known."""
    return tibetan.unpadded(" ".join(simplified.lower().split()))


def has_stray_columns(line: str) -> bool:
    """Whether a line has columns with a number, but not as word, frequency and tag."""
    found = _LIST_MARKS.search(line) and _ENTRY.fullmatch(line.replace('"', "").strip(" \t,;"))
    if not found or len(cells := _LIST_MARKS.split(found["word"])) == 1:
        return False
    return bool(found["frequency"]) or any(cell.strip().isdigit() for cell in cells)


def _plain(lines: Sequence[str]) -> list[str]:
    if not lines:
        return []
    return _UNSEEN.sub("", simplify("\n".join(lines))).splitlines()


def _entries(line: str) -> Iterator[Entry]:
    line = line.strip(" \t,;")
    if not (found := _ENTRY.fullmatch(line)):
        return
    word, tag = canonical(found["word"]), (found["tag"] or "").lower()
    frequency = int((found["frequency"] or "1").replace(",", ""))
    for listed in _LIST_MARKS.split(found["word"]):
        yield Entry(canonical(listed), frequency, tag)
    # "Mate 60" and "model y" may be a word with its frequency or tag, or one name. Both are kept.
    rest = line[found.end("word") :]
    may_be_a_name = not _NOUN_TAG.fullmatch(tag) and (word[-1:].isascii() or len(tag) > 2)
    if rest and may_be_a_name and not _LIST_MARKS.search(rest):
        yield Entry(canonical(line))
