"""Joins a day's strands to the parts of the days before."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np
import xxhash

from streams.core.arrays import Flags, Hashes, Places
from streams.events.bursts.index import Sort, hashes_of
from streams.events.bursts.likeness import AKIN, SAME, Likeness, hinted, vector_of
from streams.events.bursts.parts import Part
from streams.events.bursts.profiles import KINDRED, Talk
from streams.events.bursts.rises import Scene
from streams.events.bursts.strands import Burst
from streams.events.telling.documents import Document

_RECENT_DAYS = 2
_FADED = 0.75  # what likeness to a part of the days before those counts for


@dataclass(frozen=True)
class Found:
    """A day's parts, indexed once for all the days that follow."""

    day: int
    parts: Sequence[Part]  # without their documents, of which a crowded day has too many to keep
    _ids: Hashes  # of those, ascending
    _holders: Places

    def with_shift(self, day: int, parts: Sequence[Part]) -> "Found":
        """Parts of one day that have the same id become one."""
        joined = {part.id: part for part in self.parts}
        for part in parts:
            subjects = [one._replace(shown_by=one.shown_by[:1]) for one in part.subjects]
            if part.id in joined:
                subjects = joined[part.id].subjects + subjects
            joined[part.id] = part._replace(subjects=subjects, documents=[], heard_at=[])
        places = {id_: place for place, id_ in enumerate(joined)}
        new = np.array([places[part.id] for part in parts], np.intp)
        holders = np.append(self._holders, new.repeat([len(part.documents) for part in parts]))
        ids = np.append(self._ids, _hashes(id_ for part in parts for _, id_ in part.documents))
        order = ids.argsort(kind="stable")
        return Found(day, list(joined.values()), ids[order], holders[order])

    @cached_property
    def bursts(self) -> int:
        return sum(len(part.subjects) for part in self.parts)

    def owners_of(self, documents: Sequence[Document]) -> list[str]:
        """The id of each one's part, or an empty one."""
        if not len(self._ids):
            return [""] * len(documents)
        ids, names = _hashes(one.id for one in documents), [*(one.id for one in self.parts), ""]
        first, end = self._ids.searchsorted(ids), self._ids.searchsorted(ids, "right")
        holders = np.where(first < end, np.append(self._holders, -1)[first], -1)
        return [names[at] for at in holders.tolist()]

    @cached_property
    def likeness(self) -> Likeness[str]:
        likeness = Likeness[str]()
        for part in self.parts:
            for subject in part.subjects:
                if subject.sort != Sort.FEELING:
                    likeness.add(part.id, vector_of(subject.profile))
        return likeness

    @cached_property
    def by_subject(self) -> dict[tuple[int, str], str]:
        return {
            (subject.sort, subject.name): part.id
            for part in self.parts
            for subject in part.subjects
            if subject.sort != Sort.FEELING
        }

    @cached_property
    def may_linger(self) -> list[tuple[int, int, float, str]]:
        """Each subject's sort, hash, usual rate and part, from the last part to the first."""
        found = [
            (subject.sort, name, usual, part.id)
            for part in reversed(self.parts)
            for subject in part.subjects
            for name, usual in subject.usual
        ]
        hashes = hashes_of([one[:2] for one in found]).tolist()
        return [(one[0], hash_, *one[2:]) for one, hash_ in zip(found, hashes, strict=True)]


NOTHING_FOUND = Found(0, [], np.zeros(0, np.uint64), np.zeros(0, np.intp))


def _hashes(ids: Iterable[str]) -> Hashes:
    return np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, ids)), np.uint64)


class Forerunners:
    """The parts of earlier days, which a burst may carry on."""

    def __init__(self, scene: Scene, earlier: Sequence[Found], today: Found, day: int) -> None:
        """`today` has the parts of the day's earlier shifts."""
        self._scene, self._earlier, self._recent_from = scene, earlier, day - _RECENT_DAYS
        documents = scene.posts.documents
        yesterday = next((one for one in earlier if one.day == day - 1), NOTHING_FOUND)
        self._owners, self._todays = yesterday.owners_of(documents), today.owners_of(documents)
        followed = {part.id: part.follows for part in today.parts}
        self._places: dict[str, list[int]] = defaultdict(list)  # of each, and of what follows it
        for place in range(scene.first_of_shift):
            self._places[self._owners[place] or followed.get(self._todays[place], "")].append(place)

    def free(self) -> Flags:
        """Whether each of the scene's documents is in none of them, and in none of today's."""
        owners = zip(self._owners, self._todays, strict=True)
        return np.array([not (old or new) for old, new in owners], bool)

    def followed_by(self, burst: Burst) -> str:
        likenesses = [(one, one.likeness.to(burst.vector)) for one in self._earlier]
        alike = {id_: likeness for _, some in likenesses for id_, likeness in some.items()}
        held = Counter[str](self._owners[place] for place in burst.documents.tolist())
        if held.pop("", 0) <= held.total():
            host = held.most_common(1)[0][0]
            if burst.sort != Sort.HASHTAG or alike.get(host, 0) >= AKIN:
                return host
        hosts = (one.by_subject.get((burst.sort, burst.name)) for one in reversed(self._earlier))
        host = next(filter(None, hosts), "")
        if host and (burst.sort == Sort.HASHTAG or alike.get(host, 0) >= AKIN):
            return host
        for one, some in likenesses:
            if one.day < self._recent_from:
                alike.update((id_, likeness * _FADED) for id_, likeness in some.items())
        host = max(alike, key=alike.__getitem__, default="")
        if alike.get(host, 0) >= SAME:
            return host
        scene = self._scene
        talk = Talk(scene, burst.documents, scene.times.item(burst.documents[0]) - 1)
        for host in hinted(alike):
            others = talk.others_among(np.array(self._places[host], np.intp))
            if len(others) and talk.affinity(others) >= KINDRED:
                return host
        return ""

    def lingering(self, free: Flags) -> Iterator[tuple[str, Places]]:
        """Yields those whose subjects have stayed high, each with its `free` documents.

        A few days of an event raise its own past, so that it no longer bursts while it goes on.
        """
        scene = self._scene
        subjects = [subject for one in reversed(self._earlier) for subject in one.may_linger]
        subjects.sort(key=itemgetter(0))
        numbers = scene.numbers_of(np.array([subject[1] for subject in subjects], np.uint64))
        taken: dict[str, list[Places]] = defaultdict(list)
        for (*_, usual, id_), number in zip(subjects, numbers, strict=True):
            if number >= 0 and free[scene.holders_in_shift(number)].any():
                places = scene.still_high(number, usual)
                if len(places := places[free[places]]):
                    taken[id_].append(places)
                    free[places] = False
        for id_, some in taken.items():
            yield id_, np.sort(np.concatenate(some))
