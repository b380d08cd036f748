"""Joins a day's strands to those of the days before, and sums each up as a part of an event."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from operator import add, itemgetter
from typing import NamedTuple

import numpy as np
import xxhash

from streams.core.arrays import Flags, Places
from streams.core.grid import Key
from streams.core.labels import MOOD
from streams.emotion.scoring.correction import Correction
from streams.emotion.series.totals import VOICES, totals_of_rows
from streams.events.bursts.crowds import shared_out
from streams.events.bursts.days import Day, Posts, Sort
from streams.events.bursts.likeness import AKIN, SAME, Likeness, Profile, hinted
from streams.events.bursts.profiles import KINDRED, affinity
from streams.events.bursts.rises import Scene
from streams.events.bursts.strands import Burst, Strand, strands_of
from streams.events.telling.documents import Document
from streams.events.telling.gist import Gist, gists_of
from streams.text.words import Segmenter

LINKED_DAYS = 7
_RECENT_DAYS = 2
_FADED = 0.75  # what likeness to a part of the days before those counts for
_SHOWN_DOCUMENTS = 12
_LEAST_TAKEN_UP = 0.12
_UNTOLD = Gist("", [], 0, "")


class Subject(NamedTuple):
    """A burst, as it is stored."""

    detected_at: int
    sort: int
    name: str
    headline: str
    shown_by: list[Key]
    profile: Profile
    usual: Profile


class Part(NamedTuple):
    """A strand, as it is stored."""

    event: str
    origin: int  # the number of the day on which its chain of parts began
    id: str  # an event has that of its first part
    follows: str  # the id of an earlier day's part, if any
    subjects: list[Subject]  # none where an event only lingers
    documents: list[Key]
    heard_at: list[int]
    gist: Gist
    totals: list[int]  # `series.totals.TOTALS` up to the sketches
    personal_totals: list[int]

    @property
    def day(self) -> int:
        return date.fromisoformat(self.id.partition("-")[0]).toordinal()


class Teller(NamedTuple):
    """What it takes to sum up a watch's strands."""

    watch: str
    segmenter: Segmenter
    correction: Correction


def parts_of(scene: Scene, day: int, earlier: Sequence[Part], teller: Teller) -> list[Part]:
    """Each is an event of its own until it is `chained`.

    `earlier` are the parts of the `LINKED_DAYS` before, which keep the documents that they have.
    """
    documents = scene.posts.documents
    forerunners = _Forerunners(scene, earlier, day)

    def at(places: Places) -> list[Document]:
        return [documents[place] for place in places.tolist()]

    strands = strands_of(scene)
    free = np.array([one.id not in forerunners.owners for one in documents], bool)
    members = [strand.documents[free[strand.documents]] for strand in strands]
    worded = [one for strand in strands for one in strand.bursts if _caught_on(scene, one, strand)]
    told = [*members, *(burst.documents[-_SHOWN_DOCUMENTS:] for burst in worded)]
    gists = gists_of(list(map(at, told)), teller.segmenter)
    lines = {
        one.name: gist.headline for one, gist in zip(worded, gists[len(members) :], strict=True)
    }

    def subject_of(burst: Burst) -> Subject:
        shown = at(burst.documents[-_SHOWN_DOCUMENTS:])
        is_tag = burst.sort == Sort.HASHTAG
        headline = _as_written(burst.name, shown[0]) if is_tag else lines.get(burst.name, "")
        return Subject(*burst[:3], headline, [one.key for one in shown], burst.profile, burst.usual)

    parts, held = [], members.copy()
    for strand, places, gist in zip(strands, members, gists, strict=False):
        first = strand.bursts[0]
        follows = forerunners.followed_by(first, at(first.documents))
        # Not by its first post, which late data often changes.
        id_ = _id(day, teller.watch, f"{first.sort:d}{first.name}")
        subjects, keys = list(map(subject_of, strand.bursts)), [one.key for one in at(places)]
        sums = _heard_at(scene, places), gist, *_totals(scene.posts, places, teller.correction)
        parts.append(Part(id_, day, id_, follows, subjects, keys, *sums))
        free[places] = False
    for follows, places in _lingering(scene, earlier, free):
        id_, keys = _id(day, teller.watch, follows), [one.key for one in at(places)]
        sums = _heard_at(scene, places), _UNTOLD, *_totals(scene.posts, places, teller.correction)
        parts.append(Part(id_, day, id_, follows, [], keys, *sums))
        held.append(places)
    if parts:
        _add_unsearched(scene, parts, held, teller)
    return parts


def _add_unsearched(
    scene: Scene, parts: Sequence[Part], held: Sequence[Places], teller: Teller
) -> None:
    """Makes the parts of a crowded day whole. `held` are each one's places in the scene."""
    owners = np.full(len(scene.times), -1)
    for number, places in enumerate(held):
        owners[places] = number
    heard: dict[int, set[int]] = {}  # each part's authors
    for batch, hosts in shared_out(scene, owners, teller.segmenter):
        for number in np.unique(hosts[hosts >= 0]).tolist():
            part, places = parts[number], np.flatnonzero(hosts == number)
            part.documents.extend(batch.posts.documents[at].key for at in places.tolist())
            more = _totals(batch.posts, places, teller.correction)
            for totals, added in zip((part.totals, part.personal_totals), more, strict=True):
                totals[:] = map(add, totals, added)
            if number not in heard:
                heard[number] = set(scene.authors[held[number]].tolist())
            authors = batch.authors[places].tolist()
            part.heard_at.extend(
                _heard_at(batch, places[[one not in heard[number] for one in authors]])
            )
            heard[number].update(authors)
    for number in heard:
        parts[number].documents.sort()
        parts[number].heard_at.sort()


def _caught_on(scene: Scene, burst: Burst, strand: Strand) -> bool:
    """Whether a word is worth telling as a development: enough of what follows takes it up."""
    if burst.sort != Sort.WORD or burst is strand.bursts[0]:
        return False
    later = strand.documents[strand.documents >= burst.documents[0]]
    taken_up = np.isin(scene.holders_today(burst.subject), later).sum()
    return bool(taken_up >= _LEAST_TAKEN_UP * len(later))


def _id(day: int, watch: str, name: str) -> str:
    digest = xxhash.xxh3_64_hexdigest(f"{watch}\n{name}".encode())
    return f"{date.fromordinal(day):%Y%m%d}-{digest[:8]}"


class _Forerunners:
    """The parts of earlier days, which a burst may carry on."""

    def __init__(self, scene: Scene, earlier: Sequence[Part], day: int) -> None:
        self._recent = {part.id for part in earlier if part.day >= day - _RECENT_DAYS}
        recent = (part for part in earlier if part.id in self._recent)
        self.owners = {id_: part.id for part in recent for _, id_ in part.documents}
        self._scene = scene
        self._places: dict[str, list[int]] = defaultdict(list)  # of each one's documents yesterday
        for place, document in enumerate(scene.posts.documents[: scene.first_of_today]):
            self._places[self.owners.get(document.id, "")].append(place)
        self._likeness = Likeness[str]()
        self._by_subject: dict[tuple[int, str], str] = {}
        for part in earlier:
            for subject in part.subjects:
                if subject.sort != Sort.FEELING:
                    self._likeness.add(part.id, subject.profile)
                    self._by_subject[subject.sort, subject.name] = part.id

    def followed_by(self, burst: Burst, shown: Sequence[Document]) -> str:
        alike = self._likeness.to(burst.profile)
        held = Counter(self.owners.get(one.id, "") for one in shown)
        if held.pop("", 0) <= held.total():
            host = held.most_common(1)[0][0]
            if burst.sort != Sort.HASHTAG or alike.get(host, 0) >= AKIN:
                return host
        host = self._by_subject.get((burst.sort, burst.name), "")
        if host and (burst.sort == Sort.HASHTAG or alike.get(host, 0) >= AKIN):
            return host
        alike = {id_: one * (1 if id_ in self._recent else _FADED) for id_, one in alike.items()}
        host = max(alike, key=alike.__getitem__, default="")
        if alike.get(host, 0) >= SAME:
            return host
        for host in hinted(alike):
            others = np.setdiff1d(np.array(self._places[host], np.intp), burst.documents)
            opened = shown[0].posted_at - 1
            if len(others) and affinity(self._scene, burst.documents, others, opened) >= KINDRED:
                return host
        return ""


def _lingering(scene: Scene, earlier: Sequence[Part], free: Flags) -> Iterator[tuple[str, Places]]:
    """Yields the earlier parts whose subjects have stayed high, each with its `free` documents.

    A few days of an event raise its own past, so that it no longer bursts while it goes on.
    """
    subjects = [
        (Sort(subject.sort), name, usual, part.id)
        for part in reversed(earlier)
        for subject in part.subjects
        for name, usual in subject.usual
    ]
    subjects.sort(key=itemgetter(0))
    numbers = scene.numbers_of([subject[:2] for subject in subjects])
    taken: dict[str, list[Places]] = defaultdict(list)
    for (*_, usual, id_), number in zip(subjects, numbers, strict=True):
        if number >= 0 and free[scene.holders_today(number)].any():
            places = scene.still_high(number, usual)
            if len(places := places[free[places]]):
                taken[id_].append(places)
                free[places] = False
    for id_, some in taken.items():
        yield id_, np.sort(np.concatenate(some))


def _as_written(hashtag: str, document: Document) -> str:
    """Hashtags are stored in lower case."""
    at = document.text.lower().find(hashtag)
    written = document.text[at : at + len(hashtag)]
    return written if written.lower() == hashtag else hashtag


def _heard_at(scene: Scene | Day, places: Places) -> list[int]:
    for speakers in (scene.wordings, scene.authors):
        places = places[np.sort(np.unique(speakers[places], return_index=True)[1])]
    times: list[int] = scene.times[places].tolist()
    return times


def _totals(posts: Posts, places: Places, correction: Correction) -> tuple[list[int], list[int]]:
    """Of all these documents, and of the personal ones."""
    rows = posts.moods[places, MOOD.index("scored") :]
    totals = totals_of_rows(rows, correction)[:, : VOICES.start]
    personal = [not posts.documents[place].news for place in places.tolist()]
    return totals.sum(axis=0).tolist(), totals[np.array(personal, bool)].sum(axis=0).tolist()
