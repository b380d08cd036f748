"""Goes through a day's rises in order of time, and gathers their documents into strands.

A strand is what one day has of an event. Each step looks only at the documents posted by then.
A later shift of the day takes up the strands from their stored bursts, and goes on.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Floats, Places
from streams.core.grid import SECONDS
from streams.events.bursts.index import Sort, hashes_of
from streams.events.bursts.likeness import AKIN, SAME, Likeness, Profile, Vector, hinted, vector_of
from streams.events.bursts.parts import Part, Subject
from streams.events.bursts.profiles import KINDRED, PROFILED_DOCUMENTS, Talk, Words, words_of
from streams.events.bursts.rises import FEWEST_VOICES, WINDOWS, Rise, Scene, surprise
from streams.text.runs import places_in

_LEAST_FIT = 0.4  # of a profile's weight, for a document to belong
_LEAST_NEWS = 9  # the surprise of a word within its strand, to be a development
_STORM_SECONDS = 3 * SECONDS["1h"]
_LEAST_STORM = 0.1  # of the watch's documents in that time
_KINDRED_IN_A_STORM = 0.15
_FOREIGN = 0.125  # an affinity
_LULL_SECONDS = 1800  # for which a subject still gathers documents after it last rose
_POSTS_OF_A_CAMPAIGN = 20  # which are enough to be sure of one
_LASTING_WORDS = 3
_LEAST_COHERENCE = 2.0
_LEAST_NOVELTY = 7.0
_FREE, _LOOSE, _TAGGED, _HELD = 0, 0.01, 1, 3  # how firmly a strand has a document, beside its fit


class Burst(NamedTuple):
    detected_at: int
    sort: Sort
    name: str
    documents: Places  # those that showed it
    profile: Profile
    usual: Profile  # the subjects by which it may linger, each with its part of the stream so far
    subject: int
    vector: Vector  # of its profile


@dataclass
class Strand:
    begun: Part | None = None  # what the earlier shifts of the day have of it
    bursts: list[Burst] = field(default_factory=list)
    documents: Places = field(default_factory=lambda: np.zeros(0, np.intp))


def strands_of(scene: Scene, begun: Sequence[Part]) -> list[Strand]:
    """Returns them in the order of their detection. A document is in one at most."""
    gathering = _Gathering(scene)
    gathering.take_up([part for part in begun if part.subjects])
    for rise in scene.rises:
        gathering.consider(rise)
    order = gathering.owners.argsort(kind="stable")
    edges = gathering.owners[order].searchsorted(np.arange(len(gathering.strands) + 1))
    for strand, first, end in zip(gathering.strands, edges, edges[1:], strict=False):
        held = order[first:end]
        strand.documents = held if strand.bursts else held[held >= scene.first_of_shift]
    return gathering.strands


class _Gathering:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.strands: list[Strand] = []
        self.owners: Places = np.full(len(scene.times), -1, np.int32)
        self._holds = np.zeros(len(scene.times))
        self._settled: set[int] = set()  # the subjects that were taken or dismissed
        self._known: set[tuple[int, int]] = set()  # words, with a strand in which they are no news
        self._likeness = Likeness[int]()
        self._broad: set[int] = set()  # the strands that have taken the watch itself

    def take_up(self, begun: Sequence[Part]) -> None:
        """Takes the bursts of the day's earlier shifts again, in their order."""
        self.strands += map(Strand, begun)
        bursts = [(burst, host) for host, part in enumerate(begun) for burst in part.subjects]
        bursts.sort(key=lambda one: one[0].detected_at)
        named = [
            name
            for one, _ in bursts
            for name in ((one.sort, one.name), *((Sort.WORD, word) for word, _ in one.profile))
        ]
        numbers = iter(self.scene.numbers_of(hashes_of(named)))
        for burst, host in bursts:
            subject, *words = islice(numbers, 1 + len(burst.profile))
            self._take_again(burst, subject, np.array(words, np.intp), host)

    def consider(self, rise: Rise) -> None:
        scene, host = self.scene, self.owners.item(rise.document)
        if rise.subject in self._settled or (rise.subject, host) in self._known:
            return
        found = scene.mentions_of(rise.subject, rise.opened, rise.time)
        owners = self.owners[scene.documents[found]]
        if scene.sorts.item(rise.subject) == Sort.HASHTAG:
            self._consider_hashtag(rise, found, owners)
            return
        mentions = (owners == host).nonzero()[0] + found.start
        if scene.has_articles:
            mentions = scene.dwelling(mentions)
        if len(mentions) < FEWEST_VOICES and scene.weights[mentions].sum() < FEWEST_VOICES:
            return
        if host >= 0:
            if 2 * len(mentions) > len(owners):
                self._develop(rise, mentions, host)
        elif scene.is_burst(rise, mentions) and not self._is_stale(rise, mentions):
            self._place(rise, mentions, -1)

    def _consider_hashtag(self, rise: Rise, found: slice, owners: Places) -> None:
        """Unlike a word, it may begin a strand with documents that another one has."""
        mentions = np.arange(found.start, found.stop)
        if self._rides(rise, found.stop):
            if found.stop - self.scene.starts[rise.subject] >= _POSTS_OF_A_CAMPAIGN:
                self._dismiss(rise, mentions)
        elif self.scene.is_burst(rise, mentions):
            sizes = np.bincount(owners + 1)
            host = int(sizes.argmax()) - 1 if 2 * sizes.max() > len(owners) else -1
            self._place(rise, mentions, host)

    def _place(self, rise: Rise, mentions: Places, host: int) -> None:
        """Adds a burst to the strand that it is most like, or begins one with it."""
        words = self._words_of(rise, mentions)
        if self.scene.sorts[rise.subject] == Sort.WORD and not self._is_telling(
            rise, mentions, words
        ):
            return
        host = self._host_of(rise, mentions, words, host)
        if host < 0:
            host = len(self.strands)
            self.strands.append(Strand())
        self._take(rise, mentions, words, host)

    def _host_of(self, rise: Rise, mentions: Places, words: Words, holder: int) -> int:
        """`holder` has most of the burst's documents. -1 is no strand."""
        if holder in self._broad:
            return holder
        alike, host = self._likeness.to(words.vector), holder
        talk = Talk(self.scene, self.scene.documents[mentions], rise.opened)
        if alike.get(holder, 0) < AKIN:
            host = max(alike, key=alike.__getitem__, default=-1)
            if alike.get(host, 0) < SAME:
                return self._kindred(rise, talk, alike)
        return -1 if self._is_foreign(rise, talk, host) else host

    def _is_foreign(self, rise: Rise, talk: Talk, host: int) -> bool:
        """Whether a hashtag shares only a few words with a strand, such as a star's name."""
        if self.scene.sorts.item(rise.subject) != Sort.HASHTAG or host in self._broad:
            return False
        others = talk.others_among(self._held_by(host, rise.time))
        return len(others) >= FEWEST_VOICES and talk.affinity(others) < _FOREIGN

    def _held_by(self, host: int, time: int) -> Places:
        end = self.scene.times.searchsorted(time, "right")
        return np.flatnonzero(self.owners[:end] == host)

    def _kindred(self, rise: Rise, talk: Talk, alike: Mapping[int, float]) -> int:
        """Returns a strand whose documents talk as these do, or -1.

        People tell a story in many ways, with many words in common but few chief ones. It takes
        least where a strand fills much of the watch.
        """
        scene = self.scene
        first, end = scene.times.searchsorted([rise.time - _STORM_SECONDS, rise.time], "right")
        sizes = np.bincount(self.owners[first:end] + 1)[1:]
        storms = np.flatnonzero(sizes >= max(_LEAST_STORM * (end - first), FEWEST_VOICES))
        needed = dict.fromkeys(hinted(alike), KINDRED)
        needed |= dict.fromkeys(storms.tolist(), _KINDRED_IN_A_STORM)
        best = 0.0, -1
        for host, least in needed.items():
            others = talk.others_among(self._held_by(host, rise.time))
            if len(others) and (found := talk.affinity(others)) >= least:
                best = max(best, (found, host))
        return best[1]

    def _develop(self, rise: Rise, mentions: Places, host: int) -> None:
        """A word that rises with a strand's documents counts only if it is new among them."""
        scene = self.scene
        if scene.sorts[rise.subject] == Sort.WORD:
            opened = scene.times[scene.documents[mentions[0]]]
            first, end = scene.times.searchsorted([opened, rise.time + 1]).tolist()
            earlier = np.count_nonzero(self.owners[:first] == host)
            older = scene.documents[scene.starts[rise.subject] : mentions[0]]
            before = np.count_nonzero(self.owners[older] == host)
            if earlier < FEWEST_VOICES or 4 * before > earlier:
                self._known.add((rise.subject, host))
                return
            size = np.count_nonzero(self.owners[first:end] == host)
            if surprise(len(mentions), size, before, earlier) < _LEAST_NEWS:
                return
        if scene.is_burst(rise, mentions):
            self._take(rise, mentions, self._words_of(rise, mentions), host)

    def _take(self, rise: Rise, mentions: Places, words: Words, host: int) -> None:
        """Gives the strand its documents, the later ones too, unless another fits them better."""
        scene, subject, sort = self.scene, rise.subject, Sort(self.scene.sorts[rise.subject])
        shown = scene.documents[mentions]
        holds = self._holds_of(sort, subject, words.subjects, words.weights)
        holders = scene.holders_of(subject)
        holds[: shown[0]] = _FREE
        if sort == Sort.HASHTAG:
            since = rise.time - SECONDS["1d"] if scene.is_new[subject] else rise.opened
            holds[holders[scene.times[holders] > since]] += _TAGGED
        elif sort == Sort.WATCH:
            self._hold_until_lull(holds, rise.opened, rise.time)
        holds[shown] = _HELD
        self._hold(holds, host)
        self._note(sort, subject, words.subjects, words.vector, host)
        lasting = [subject] if sort == Sort.HASHTAG else []
        if sort == Sort.WORD and not (self.strands[host].begun or self.strands[host].bursts):
            # Only articles tell by their uses whether they are about a word.
            more = _LASTING_WORDS if scene.weights[mentions].max() > 1 else 0
            lasting = list(dict.fromkeys([subject, *words.subjects[:more].tolist()]))
        rates = scene.rates_at(np.array(lasting, np.intp), rise.opened).tolist()
        usual = [(scene.names[at], rate) for at, rate in zip(lasting, rates, strict=True)]
        name = scene.names[subject]
        burst = Burst(rise.time, sort, name, shown, words.profile, usual, subject, words.vector)
        self.strands[host].bursts.append(burst)

    def _take_again(self, burst: Subject, subject: int, words: Places, host: int) -> None:
        """The subject and the words of its profile are -1 where the scene lacks them."""
        scene, sort, opened = self.scene, Sort(burst.sort), burst.shown_by[0][0]
        # The store may give a weight back with another last digit.
        weights = np.array([weight for _, weight in burst.profile]).round(3)
        profile = [
            (one[0], weight) for one, weight in zip(burst.profile, weights.tolist(), strict=True)
        ]
        self._note(sort, subject, words[words >= 0], vector_of(profile), host)
        if subject < 0 and weights[words >= 0].sum() < _LEAST_FIT * weights.sum():
            return
        holds, first = (
            self._holds_of(sort, subject, words, weights),
            scene.times.searchsorted(opened),
        )
        holders = scene.holders_of(subject)
        if sort == Sort.WORD:  # whether it rose before this shift is no longer known
            holds[holders[holders < scene.first_of_shift]] += _LOOSE
        holds[:first] = _FREE
        if sort == Sort.HASHTAG:
            holds[holders if scene.is_new[subject] else holders[holders >= first]] += _TAGGED
        elif sort == Sort.WATCH:
            self._hold_until_lull(holds, burst.detected_at - WINDOWS[1], burst.detected_at)
        times = scene.times[holders]
        holds[holders[(opened <= times) & (times <= burst.detected_at)]] = _HELD
        self._hold(holds, host)

    def _holds_of(self, sort: Sort, subject: int, words: Places, weights: Floats) -> Floats:
        """How firmly a burst has each document, by its profile and while its subject rises."""
        scene = self.scene
        if sort in (Sort.HASHTAG, Sort.WORD):
            holds = self._fits(words, weights)
            holds *= holds >= _LEAST_FIT
        else:
            holds = np.zeros(len(scene.times))
        own = scene.all_mentions_of(subject)
        times = scene.times[holders := scene.documents[own]]
        latest_rise = np.maximum.accumulate(times * scene.rising[own])
        holds[holders[times - latest_rise <= _LULL_SECONDS]] += _LOOSE
        return holds

    def _hold_until_lull(self, holds: Floats, opened: int, time: int) -> None:
        """A rise of the watch has whatever is said in it. After a lull, it may be another story."""
        times = self.scene.times
        holds[busy := self.scene.still_busy(opened, time)] = _LOOSE
        marks = np.concatenate([[time], times[busy]])
        last = marks[np.argmax(np.append(np.diff(marks) > _STORM_SECONDS, True))]
        holds[times > last + _STORM_SECONDS] = _FREE

    def _hold(self, holds: Floats, host: int) -> None:
        taken = np.flatnonzero(holds > self._holds)
        self.owners[taken], self._holds[taken] = host, holds[taken]

    def _note(self, sort: Sort, subject: int, words: Places, vector: Vector, host: int) -> None:
        self._settled.add(subject)
        self._known.update((word, host) for word in words.tolist())
        if sort != Sort.FEELING:
            self._likeness.add(host, vector)
        if sort == Sort.WATCH:
            self._broad.add(host)

    def _words_of(self, rise: Rise, mentions: Places) -> Words:
        scene = self.scene
        mentions = mentions[scene.heard[mentions] > 0][-PROFILED_DOCUMENTS:]
        return words_of(scene, scene.documents[mentions], scene.weights[mentions], rise.opened)

    def _fits(self, words: Places, weights: Floats) -> Floats:
        """The part of the words' weight that each document holds."""
        scene, known = self.scene, words >= 0
        firsts = scene.starts[words[known]]
        sizes = scene.starts[words[known] + 1] - firsts
        parts = (weights / weights.sum())[known].repeat(sizes)
        holders = scene.documents[places_in(firsts, sizes)]
        return np.bincount(holders, parts, len(scene.times)).astype(float, copy=False)

    def _is_telling(self, rise: Rise, mentions: Places, words: Words) -> bool:
        """Whether a word is about one thing: it is new, dwelt on, or has others with it."""
        own = words.subjects == rise.subject
        return bool(
            self.scene.is_new[rise.subject]
            or words.weights[own].sum() >= _LEAST_NOVELTY
            or self.scene.weights[mentions].max() >= FEWEST_VOICES
            or words.weights[~own].max(initial=0) >= _LEAST_COHERENCE
        )

    def _is_stale(self, rise: Rise, mentions: Places) -> bool:
        """Whether hashtags before the shift lifted a word. They tell events apart, as it cannot."""
        scene = self.scene
        if scene.sorts[rise.subject] != Sort.WORD:
            return False
        old = mentions[scene.documents[mentions] < scene.first_of_shift]
        tagged = [scene.posts.documents[at].cut.hashtags for at in scene.documents[old].tolist()]
        return 2 * sum(map(bool, tagged)) > len(mentions) and scene.is_burst(rise, old)

    def _dismiss(self, rise: Rise, mentions: Places) -> None:
        """Passes over a hashtag for the rest of the day, and the words that rise with it."""
        names, words = self.scene.names, self._words_of(rise, mentions).subjects.tolist()
        self._settled.update(
            [rise.subject], (at for at in words if names[at] in names[rise.subject])
        )

    def _rides(self, rise: Rise, end: int) -> bool:
        """Whether a hashtag is added to posts on all sorts of subjects, as a campaign's is.

        It is judged by its latest mentions before `end`, and not by those of the window alone.
        """
        scene = self.scene
        holders = scene.documents[scene.starts[rise.subject] : end][-PROFILED_DOCUMENTS:]
        held = scene.mentions_in(holders)
        subjects = scene.subjects[held]
        others = held[(scene.sorts[subjects] == Sort.HASHTAG) & (subjects != rise.subject)]
        # A few posts can all have other hashtags by chance.
        least = 0.8 if len(holders) < _POSTS_OF_A_CAMPAIGN else 0.65
        if len(set(scene.documents[others].tolist())) < least * len(holders):
            return False
        return 2 * max(Counter(scene.subjects[others].tolist()).values()) <= len(holders)
