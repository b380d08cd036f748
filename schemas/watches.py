"""Watches, and the matching that the agents and a focused crawl share."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from schemas import tibetan
from schemas.fields import Name, Section
from schemas.phrases import Phrases, WordTest

ALL = "all"

Kind = Literal["personal", "news"]
KINDS: tuple[Kind, ...] = ("personal", "news")

# Normalising sorts each run of combining marks in quadratic time, so long runs go in pieces.
_LONG_RUN = re.compile(r"([\W\uff9e\uff9f]{200})")
_SHORT_TEXT = 1000
_ZERO_WIDTH = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]")


class Watch(Section, frozen=True, kw_only=True):
    name: Name
    any: tuple[Name, ...] = ()
    all: tuple[Name, ...] = ()
    none: tuple[Name, ...] = ()
    sources: tuple[Name, ...] = ()
    kind: Kind | None = None
    whole_words: bool = False
    within: "Name | Watch | None" = None  # a name in the settings, and the watch in a recipe

    def __post_init__(self) -> None:
        if self.name == ALL:
            raise ValueError(f'name: "{ALL}" always exists and holds every document')
        for key in ("any", "all", "none"):
            if not all(fold(phrase) for phrase in getattr(self, key)):
                raise ValueError(f"{key}: a phrase is blank")
        if not (self.any or self.all or self.none or self.sources or self.kind):
            raise ValueError(f'any: say what to match, such as any = ["{self.name}"]')

    @property
    def parent(self) -> "Watch | None":
        return self.within if isinstance(self.within, Watch) else None

    @property
    def line(self) -> "tuple[Watch, ...]":
        """This watch, and those that it lies within."""
        return (self, *self.parent.line) if self.parent else (self,)


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    """Simplified characters, plain forms of full-width and styled ones, and regular Tibetan."""
    if not text:
        return ""
    plain = "".join(map(_nfkc, _LONG_RUN.split(text))) if len(text) > _SHORT_TEXT else _nfkc(text)
    return str(_simplifier().convert(tibetan.respelt(plain.replace("\0", ""))))


def _nfkc(text: str) -> str:
    """In two steps, since NFC sees when there is nothing to compose, and NFKC tries regardless."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text))


def fold(text: str) -> str:
    return tibetan.unpadded(_comparable(simplify(text).replace("\n", " ")))


def _comparable(simplified: str) -> str:
    """Lines stay apart, so that no phrase is made of a title's end and a text's start."""
    lines = _ZERO_WIDTH.sub("", simplified).casefold().split("\n")
    return "\n".join(" ".join(line.split()) for line in lines)


class Matcher:
    """Finds the watches that a text belongs to. Facets have been through `facets.resolved`.

    `Watch.sources` is left to the store: a document's sources grow as more copies arrive.
    Without `is_whole`, which takes a segmenter, `Watch.whole_words` has no effect.
    """

    def __init__(self, watches: Sequence[Watch], is_whole: WordTest | None = None) -> None:
        self._rules = [(watch, _conditions(watch, is_whole)) for watch in watches]

    def match(self, simplified: str, kind: Kind) -> list[str]:
        """`simplified` has been through `simplify`."""
        if not self._rules:
            return [ALL]
        folded = _comparable(simplified)
        return [ALL] + [
            watch.name
            for watch, conditions in self._rules
            if watch.kind in (None, kind)
            and all(phrases.are_in(folded) == wanted for phrases, wanted in conditions)
        ]


def _conditions(watch: Watch, is_whole: WordTest | None) -> list[tuple[Phrases, bool]]:
    """Phrases, and whether a text must hold one of them or none."""
    if isinstance(watch.within, str):
        raise TypeError(f"the facet {watch.name!r} is not resolved")
    return [
        (Phrases(map(fold, group), is_whole if one.whole_words else None), wanted)
        for one in watch.line
        for groups, wanted in (((one.any, *zip(one.all)), True), ((one.none,), False))
        for group in groups
        if group
    ]
