"""The order in which a site's held links are admitted: by breadth, by depth, or focused."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt

import msgspec

from producers.scheduler.frontier import Entry
from producers.scheduler.progress import Poll
from producers.scheduler.strategies.site.backlog import ORDERED, Backlog, Lessons
from producers.sources.urls import pattern_of, section_of
from schemas.formats.folding import simplify
from schemas.matcher import Matcher, folded_text
from schemas.settings.watches import Watch

# A group's own pages outweigh what it inherits once it has had this many. Else one miss ends it.
PRIOR_PAGES = 3
# Each is credited with this much of a relevant page, so that it can outlive an unlucky start.
PSEUDO_COUNT = 0.3
# The weights of what counts for a link, and against it.
INTEREST, ANCHOR, DEPTH, MISSES = 1, 1, 0.1, 0.5

# A focused crawl can only use what has been reported, so it runs no further ahead than this.
FOCUS_WINDOW = 24
# Ranking takes time in proportion to the groups, so many groups are ranked less often.
GROUPS_PER_CHOICE = 20
MAX_ANCHOR_FEATURES = 8

_WORD = re.compile(r"[a-z]+|(?=([\u3400-\u9fff]{2}))|[\u0f40-\u0fbc]+")


class Group(msgspec.Struct):
    """Links that share a section, a pattern of address and anchor words."""

    features: frozenset[str]
    anchor_match: float = 0  # 1 if their words hold a watch's phrase
    fetched: int = 0
    relevant: int = 0
    misses: int = 0  # since the last relevant page

    def learn(self, relevant: bool) -> None:
        self.fetched += 1
        self.relevant += relevant
        self.misses = 0 if relevant else self.misses + 1


class GroupSimilarity:
    """Lets a group inherit the tried groups' interest, each weighted by |A∩B| / √(|A|·|B|).

    The sum over groups is regrouped as a sum over features, so no pair of groups is compared.
    """

    def __init__(self, groups: Iterable[Group]) -> None:
        self._weight = defaultdict[str, float](float)
        self._interest = defaultdict[str, float](float)
        for group in groups:
            for feature in group.features if group.fetched else ():
                weight = 1 / sqrt(len(group.features))  # 1/√|A| is in both sums, and cancels
                self._weight[feature] += weight
                self._interest[feature] += weight * group.relevant / group.fetched

    def inherited(self, features: frozenset[str]) -> float:
        shared = sorted(feature for feature in features if feature in self._weight)
        weight = sum(self._weight[feature] for feature in shared)
        return sum(self._interest[feature] for feature in shared) / weight if weight else 0

    def interest(self, group: Group) -> float:
        prior = PRIOR_PAGES * self.inherited(group.features)
        return (group.relevant + prior + PSEUDO_COUNT) / (group.fetched + PRIOR_PAGES)


def priorities(groups: Mapping[str, Group], depths: Mapping[str, int]) -> dict[str, float]:
    """Scores each group that has links waiting. `depths` has each group's least depth."""
    similarity, waiting = GroupSimilarity(groups.values()), [groups[name] for name in depths]
    terms = zip(
        _scaled([similarity.interest(group) for group in waiting]),
        _scaled([group.anchor_match for group in waiting]),
        _scaled(list(depths.values())),
        _scaled([group.misses for group in waiting]),
        strict=True,
    )
    return {
        name: INTEREST * interest + ANCHOR * anchor - DEPTH * depth - MISSES * misses
        for name, (interest, anchor, depth, misses) in zip(depths, terms, strict=True)
    }


def _scaled(values: list[float]) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    return [(value - low) / (high - low) if high > low else 0 for value in values]


class BreadthFirst:
    def __init__(self, backlog: Backlog) -> None:
        self.backlog = backlog

    def place(self, entry: Entry, label: str, parent: Entry | None) -> None:
        """Holds a link that is met for the first time."""
        self.hold(entry)

    def hold(self, entry: Entry) -> None:
        self.backlog.hold(entry, ORDERED)

    def choose(self, origin: str) -> Entry | None:
        return self.backlog.best(origin)

    def learn(self, entry: Entry, relevant: bool) -> None:
        """Is told whether an article that was read for the first time is relevant."""


class DepthFirst(BreadthFirst):
    def hold(self, entry: Entry) -> None:
        """A list's articles come before the lists that it links to."""
        self.backlog.hold(entry, ORDERED + entry.depth + (entry.role == "article") / 2)


class Focused(BreadthFirst):
    def __init__(self, backlog: Backlog, poll: Poll, watches: Sequence[Watch]) -> None:
        super().__init__(backlog)
        self._groups = Lessons(poll, "groups", Group)
        lines = (one for watch in watches for one in watch.line)
        phrases = tuple(phrase for watch in lines for phrase in (*watch.any, *watch.all))
        self._anchors = Matcher([Watch(name="anchor", any=phrases)] if phrases else [])
        self._waiting = defaultdict[str, dict[str, int]](dict)  # origin -> group -> least depth
        self._ranked: dict[str, list[str]] = {}  # origin -> groups, the best last
        self._news = 0  # lessons and new groups since the ranking
        for origin, cluster, depth in backlog.clusters():
            if cluster in self._groups.known:
                self._waiting[origin][cluster] = depth

    def place(self, entry: Entry, label: str, parent: Entry | None) -> None:
        """A list is in a group with its own later pages, and an article in its list's section."""
        label, pattern = simplify(label).casefold(), pattern_of(entry.url)
        matches = bool(self._anchors.match(folded_text(label), "news"))
        if entry.role == "article" and parent:
            section = section_of(parent.url)
            entry.cluster = f"{section} {pattern} {matches:d}"
            features = {f"pattern {pattern}", f"match {matches}"}
        else:
            entry.cluster = section = section_of(entry.url)
            features = {f"anchor {word}" for word in _words(label)[:MAX_ANCHOR_FEATURES]}
        if entry.cluster not in self._groups.known:
            features |= {f"section {section}", *_words(f"{section} {pattern}".casefold())}
            self._groups.keep(entry.cluster, Group(frozenset(features), float(matches)))
        self.hold(entry)

    def hold(self, entry: Entry) -> None:
        super().hold(entry)
        if entry.cluster in self._groups.known:
            depths = self._waiting[entry.origin]
            self._news += entry.cluster not in depths
            depths[entry.cluster] = min(entry.depth, depths.get(entry.cluster, entry.depth))

    def choose(self, origin: str) -> Entry | None:
        if self.backlog.in_flight() >= FOCUS_WINDOW:
            return None
        best, depths = self.backlog.best(origin), self._waiting[origin]
        if not best or best.priority != ORDERED:
            return best
        while depths:
            ranked = self._ranking(origin)
            if entry := self.backlog.best_of(ranked[-1], origin):
                depths[entry.cluster] = entry.depth
                return entry
            del depths[ranked.pop()]
        return best

    def learn(self, entry: Entry, relevant: bool) -> None:
        """Lists hold no documents, so they are judged by the articles that they gave."""
        for name in {entry.cluster, entry.cluster.partition(" ")[0]}:
            if group := self._groups.known.get(name):
                group.learn(relevant)
                self._groups.keep(name, group)
        self._news += 1

    def _ranking(self, origin: str) -> list[str]:
        if self._news * GROUPS_PER_CHOICE >= len(self._groups.known):
            self._ranked, self._news = {}, 0
        if not self._ranked.get(origin):
            scores = priorities(self._groups.known, self._waiting[origin])
            self._ranked[origin] = sorted(scores, key=lambda name: -scores[name])[::-1]
        return self._ranked[origin]


def _words(text: str) -> list[str]:
    """Latin words, pairs of Chinese characters and Tibetan syllables."""
    return [found[1] or found[0] for found in _WORD.finditer(text)]
