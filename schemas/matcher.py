"""The one judge of whether a text holds a phrase, for watches, searches and focused crawls.

Its patterns mean the same in Python and in RE2, so ClickHouse can apply them to stored texts.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick
from msgspec.structs import replace

from schemas.formats import tibetan
from schemas.formats.folding import comparable, fold, simplify
from schemas.settings.watches import Kind, Watch

# Whether `text[start:end]` is no mere piece of the Chinese words that it touches.
WordTest = Callable[[str, int, int], bool]

HAN = "\u3400-\u9fff"
# Chinese needs no space after a link, so it ends before an emoticon, a hashtag or a mention.
LINK = re.compile(
    r"(?:https?://|(?<![A-Za-z]))t\.cn/[A-Za-z0-9]+"
    r'|(?:https?://|(?<![A-Za-z])www\.)(?:[!"$-?A-Z\\^-~]|[#@](?=[!-~]))+'
    r"|(?<![A-Za-z0-9._-])[A-Za-z0-9._-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z]{2,20}){1,3}"
)
# Weibo writes these by itself: links, and the names in a chain of reposts or replies.
_ADDRESS = re.compile(rf"{LINK.pattern}|(?:// ?|回复)@[\w·-]{{1,30}} ?:")
_HINT_OF_ADDRESS = re.compile(r"@|://|www\.|t\.cn/")
_MARK_OF_ADDRESS = re.compile("[./@]")  # in a phrase, which may be a mere piece of one
_LETTER = "a-zß-öø-ɏ\u0300-\u036f\u0386-\u04ff\u1e00-\u1eff"  # with Greek and Cyrillic
# For each kind of sign: what may stand before a phrase that starts with one. RE2 cannot look back.
_BEFORE = {
    _LETTER: f"(?:^|[^{_LETTER}])",
    tibetan.LETTER: f"(?:^|[^{tibetan.LETTER}])",
    "0-9": r"(?:^\.?|[^0-9.]|[^0-9]\.)",
}
# Some write a space where the script changes, as in 小米 SU 7, and some write none.
_SEAM = re.compile(rf"(?<=[{HAN}])(?=[a-z0-9])|(?<=[a-z])(?=[{HAN}0-9])|(?<=[0-9])(?=[{HAN}a-z])")
_ALIKE_MARKS = ("'‘’", "·•‧・", '"“”')  # within each group, any one stands for the others
_LOOK_ALIKES = [re.compile(f"[{marks}]") for marks in _ALIKE_MARKS]
_VARYING = re.compile(f"[ {''.join(_ALIKE_MARKS)}]")
_BLANK = re.compile(r"[^\S\n]+")
_CLAIMS_KEPT = 1000  # sets of watches that a post has met


class Folded(NamedTuple):
    """A document's text as phrases are looked for in it."""

    text: str
    prose: str  # the text without its addresses, or empty where it has none


def folded_text(*simplified: str) -> Folded:
    """Takes a title, a text and a quotation, which have each been through `simplify`."""
    text = comparable("\n".join(simplified))
    prose = _ADDRESS.sub("\n", text) if _HINT_OF_ADDRESS.search(text) else text
    return Folded(text, "" if prose == text else prose)


@dataclass(frozen=True)
class Condition:
    """A text must hold one of these folded phrases or, if they are not `wanted`, none."""

    phrases: tuple[str, ...]
    wanted: bool = True
    whole_words: bool = False

    @cached_property
    def clues(self) -> tuple[str, ...]:
        """A text with one of the phrases has one of these, which are far quicker to find."""
        stems = (tibetan.with_particles(_SEAM.sub(" ", phrase))[0] for phrase in self.phrases)
        return tuple(dict.fromkeys(max(_VARYING.split(stem), key=len) for stem in stems))

    def pattern(self, in_addresses: bool) -> str:
        """For the phrases that are looked for in addresses too, or for the others. It may be ''."""
        return "|".join(
            pattern.pattern for pattern, is_address in self._patterns if is_address == in_addresses
        )

    def holds(self, folded: Folded, is_whole: WordTest | None = None) -> bool:
        has_clue = any(clue in folded.text for clue in self.clues)
        return (has_clue and any(self.places(folded, is_whole))) == self.wanted

    def places(self, folded: Folded, is_whole: WordTest | None = None) -> Iterator[tuple[int, int]]:
        """Where its phrases stand in the prose or, if they may be in an address, in the text."""
        for pattern, is_address in self._patterns:
            for found in _matches(pattern, (not is_address and folded.prose) or folded.text):
                if not (self.whole_words and is_whole) or is_whole(found.string, *found.span(1)):
                    yield found.span(1)

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], bool]]:
        return [
            (re.compile(_pattern(phrase)), bool(_MARK_OF_ADDRESS.search(phrase)))
            for phrase in self.phrases
        ]


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """A match takes in what stands beside its phrase, so two matches may overlap."""
    start = 0
    while found := pattern.search(text, start):
        yield found
        start = found.start() + 1


def _pattern(phrase: str) -> str:
    """It finds "ai" in "ai芯片" and "ai2" but not in "said", and "5g" not in "15g" or "2.5g"."""
    stem, particles = tibetan.with_particles(_SEAM.sub(" ", phrase))
    pattern = re.escape(stem).replace(re.escape(" "), " ?")
    for marks in _LOOK_ALIKES:
        pattern = marks.sub(marks.pattern, pattern)
    pattern = f"({pattern}{particles})"
    for signs, before in _BEFORE.items():
        if re.match(f"[{signs}]", phrase):
            pattern = before + pattern
        if re.match(f"[{signs}]", phrase[-1]):
            pattern += f"(?:[^{signs}]|$)"
    return pattern


def conditions(
    any_of: Iterable[str], all_of: Iterable[str], none_of: Iterable[str], whole_words: bool = False
) -> list[Condition]:
    """Takes the three lists of a watch, as they were typed."""
    groups = [(any_of, True), *(([phrase], True) for phrase in all_of), (none_of, False)]
    return [
        Condition(phrases, wanted, whole_words)
        for group, wanted in groups
        if (phrases := tuple(map(fold, group)))
    ]


def places_in(
    text: str, wanted: Iterable[Condition], is_whole: WordTest | None = None
) -> list[tuple[int, int]]:
    """Where the phrases stand in a text as it was written, which is folded a sign at a time."""
    signs = list(map(_folded_sign, text))
    for blank in _BLANK.finditer(text):
        signs[blank.start()] = " "
    origins = [place for place, sign in enumerate(signs) for _ in sign]
    plain = "".join(signs)
    folded = Folded(plain, _ADDRESS.sub(lambda address: "\n" * len(address[0]), plain))
    places = {place for condition in wanted for place in condition.places(folded, is_whole)}
    return [(origins[start], origins[end - 1] + 1) for start, end in sorted(places)]


@lru_cache(maxsize=8192)
def _folded_sign(sign: str) -> str:
    return comparable(simplify(sign))


class Matcher:
    """Finds the watches that a text belongs to. Facets have been through `facets.resolved`.

    `Watch.sources` is left to the store: a document's sources grow as more copies arrive.
    Without `is_whole`, which takes a segmenter, `Watch.whole_words` has no effect.
    """

    def __init__(self, watches: Sequence[Watch], is_whole: WordTest | None = None) -> None:
        self._rules = [(watch, _conditions_of(watch)) for watch in watches]
        self._is_whole = is_whole
        places: dict[str, list[int]] = defaultdict(list)
        for place, (_, rule) in enumerate(self._rules):
            for clue in _best_clues(rule):
                places[clue].append(place)
        self._unclued = places.pop("", [])
        self._places = list(places.values())
        self._finder = AhoCorasick(places)
        # Every text that belongs to a watch has one of these. None where no such list exists.
        self.clues = None if self._unclued else list(places)

    def match(self, folded: Folded, kind: Kind) -> list[str]:
        """One pass over the text finds the few watches that are worth testing, of any number."""
        found = self._finder.find_matches_as_indexes(folded.text, overlapping=True)
        places = {place for clue, _, _ in found for place in self._places[clue]}
        return [
            watch.name
            for watch, rule in map(self._rules.__getitem__, sorted(places.union(self._unclued)))
            if watch.kind in (None, kind) and all(one.holds(folded, self._is_whole) for one in rule)
        ]


class Claim(NamedTuple):
    """What a comment must still meet to be in a watch by its post."""

    watch: Watch
    owed: Sequence[Condition]
    waived: Sequence[Condition]  # the post has met these for it
    is_whole: WordTest | None

    def is_met(self, comment: Folded, kind: Kind) -> bool:
        """False for a comment that is in the watch by its own text."""
        return (
            self.watch.kind in (None, kind)
            and all(one.holds(comment, self.is_whole) for one in self.owed)
            and not all(one.holds(comment, self.is_whole) for one in self.waived)
        )


class ThreadMatcher:
    """A post that meets the three lists of a watch meets `any` and `all` for its comments too.

    A facet and each watch around it are judged apart, so the post may meet one and the comment
    another. `kind` and `sources` are about the comment alone.
    """

    def __init__(self, watches: Sequence[Watch], is_whole: WordTest | None = None) -> None:
        levels = {level for watch in watches for level in watch.line}
        self._rules = {
            one: conditions(one.any, one.all, one.none, one.whole_words) for one in levels
        }
        self._open = [one for one in levels if (one.any or one.all) and not one.own_text]
        self._matcher = Matcher(
            [
                replace(one, name=str(place), kind=None, within=None)
                for place, one in enumerate(self._open)
            ],
            is_whole,
        )
        self._watches, self._is_whole = watches, is_whole
        self._claims = lru_cache(_CLAIMS_KEPT)(self._claims_for)
        self.is_needed = bool(self._open)

    def claims(self, post: Folded) -> Sequence[Claim]:
        return self._claims(tuple(self._matcher.match(post, "personal")))

    def _claims_for(self, places: tuple[str, ...]) -> list[Claim]:
        met = {self._open[int(place)] for place in places}
        claims = []
        for watch in self._watches:
            owed, waived = list[Condition](), list[Condition]()
            for level in watch.line:
                for one in self._rules[level]:
                    (waived if one.wanted and level in met else owed).append(one)
            if waived:
                claims.append(Claim(watch, owed, waived, self._is_whole))
        return claims


def _conditions_of(watch: Watch) -> list[Condition]:
    if isinstance(watch.within, str):
        raise TypeError(f"the facet {watch.name!r} is not resolved")
    return [
        condition
        for one in watch.line
        for condition in conditions(one.any, one.all, one.none, one.whole_words)
    ]


def _best_clues(rule: Iterable[Condition]) -> tuple[str, ...]:
    """Longer clues are rarer. The empty one is in every text."""
    choices = (condition.clues for condition in rule if condition.wanted)
    return max(choices, key=lambda clues: min(map(len, clues)), default=("",))
