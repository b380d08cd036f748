"""Follows parts from day to day, and puts each chain of them together as an event."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

import numpy as np

from streams.core.arrays import Integers
from streams.emotion.series.totals import NO_DOCUMENTS, VOICES
from streams.events.bursts.event import Development, Event
from streams.events.bursts.index import Sort
from streams.events.bursts.parts import Part, Subject

_WEEK = 7
LONGEST_DAYS = 2 * _WEEK
_SETTLING_SECONDS = 900  # bursts this soon after a beginning or a development are part of it
_WORDS_OF_A_DEVELOPMENT = 8


def chained(
    parts: Sequence[Part], day: int, earlier: Sequence[Part], begun: Set[str]
) -> list[Part]:
    """Gives each part the event of the one that it follows.

    An event that has lasted through a whole week begins anew with the next, so that a late
    document can rename only `LONGEST_DAYS` of parts. `begun` are the ids of those that have
    burst in the day's earlier shifts.
    """
    by_id = {part.id: part for part in earlier}
    monday = _monday(day)

    def named(part: Part) -> Part:
        followed = by_id.get(part.follows)
        own = part.id if part.subjects or part.id in begun else ""  # lingering begins nothing
        if not followed:
            return part._replace(event=own, origin=day)
        is_cut = followed.origin < monday - _WEEK and followed.day < monday
        return part._replace(event=own if is_cut else followed.event or own, origin=followed.origin)

    return list(map(named, parts))


def first_named(day: int) -> int:
    """The earliest day on which an event that has a part on this day may have got its name."""
    return _monday(day) - _WEEK


def _monday(day: int) -> int:
    return day - (day - 1) % _WEEK


def events_from(parts: Iterable[Part]) -> list[Event]:
    """The parts come in the order of their days. The events come in that of their detection."""
    chains = defaultdict(list)
    for part in parts:
        chains[part.event].append(part)
    chains.pop("", None)
    events = [_event(chain) for chain in chains.values() if any(one.documents for one in chain)]
    return sorted(events, key=lambda event: (event.detected_at, event.id))


def _event(chain: Sequence[Part]) -> Event:
    documents = sorted(key for part in chain for key in part.documents)
    subjects = [subject for part in chain for subject in part.subjects]
    loudest = max(chain, key=_loudness)
    # A wave of copies often comes days after what it answers.
    copied = max((part.gist for part in chain), key=lambda gist: gist.copies)
    return Event(
        chain[0].event,
        documents[0][0],
        min(subject.detected_at for subject in subjects),
        *loudest.gist._replace(copies=copied.copies, copied_id=copied.copied_id),
        documents,
        sorted(time for part in chain for time in part.heard_at),
        _added([part.totals for part in chain]),
        _added([part.personal_totals for part in chain]),
        _developments(subjects),
    )


def _loudness(part: Part) -> tuple[bool, float, str]:
    """An event is told from its loudest part. A voice counts half as much for each day later."""
    is_told = bool(part.subjects or part.gist.headline)
    return is_told, round(math.log2(len(part.heard_at) + 1) - part.day, 6), part.id


def _added(totals: Sequence[Sequence[int]]) -> Integers:
    whole = NO_DOCUMENTS.copy()
    whole[: VOICES.start] = np.sum(totals, axis=0)
    return whole


def _developments(subjects: Sequence[Subject]) -> list[Development]:
    """A subject bursts again on each day that it lasts, and is new only on the first."""
    first, *later = sorted(subjects, key=lambda subject: subject.detected_at)
    known = {first.name, *(word for word, _ in first.profile)}
    found: list[Development] = []
    for subject in later:
        time, is_new = subject.detected_at, subject.headline and subject.name not in known
        known.update([subject.name], (word for word, _ in subject.profile))
        if not is_new or time - first.detected_at <= _SETTLING_SECONDS:
            continue
        if found and (
            (subject.sort == Sort.WORD and time - found[-1].detected_at <= _SETTLING_SECONDS)
            or 2 * len({*subject.shown_by} & {*found[-1].documents}) > len(subject.shown_by)
        ):
            if len(found[-1].words) < _WORDS_OF_A_DEVELOPMENT:
                found[-1].words.append(subject.name)
        else:
            shown = subject.shown_by
            found.append(Development(shown[0][0], time, subject.headline, [subject.name], shown))
    return found
