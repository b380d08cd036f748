"""Sums up each of a shift's strands as a part of an event."""

from collections.abc import Sequence
from datetime import date
from operator import add
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from streams.core.arrays import Flags, Places
from streams.core.labels import MOOD
from streams.emotion.scoring.correction import Correction
from streams.emotion.series.totals import VOICES, totals_of_rows
from streams.events.bursts.forerunners import Forerunners, Found
from streams.events.bursts.index import Sort
from streams.events.bursts.parts import Part, Subject
from streams.events.bursts.rises import FEWEST_VOICES, Scene
from streams.events.bursts.sharing import shared_out
from streams.events.bursts.strands import Burst, Strand, strands_of
from streams.events.telling.documents import Document
from streams.events.telling.gist import Gist, gists_of
from streams.text.words import Segmenter

_SHOWN_DOCUMENTS = 12
_LEAST_TAKEN_UP = 0.12
_ROWS_A_SUM = 5000  # which bounds memory
_UNTOLD = Gist("", [], 0, "")


class Teller(NamedTuple):
    """What it takes to sum up a watch's strands."""

    watch: str
    segmenter: Segmenter
    correction: Correction


def parts_of(
    scene: Scene, day: int, earlier: Sequence[Found], today: Found, teller: Teller
) -> list[Part]:
    """Each is an event of its own until it is `chained`.

    `earlier` are the parts of the days before, and `today` those of the day's earlier shifts. They
    keep the documents that they have.
    """
    documents, forerunners = scene.posts.documents, Forerunners(scene, earlier, today, day)

    def at(places: Places) -> list[Document]:
        return [documents[place] for place in places.tolist()]

    def totals_at(places: Places) -> tuple[list[int], list[int]]:
        scores = scene.posts.moods[places, MOOD.index("scored") :]
        personal = np.array([not one.news for one in at(places)], bool)
        return _totals(scores, personal, teller.correction)

    free = forerunners.free()
    strands = [
        one for one in strands_of(scene, today.parts) if one.bursts or free[one.documents].any()
    ]
    members = [strand.documents[free[strand.documents]] for strand in strands]
    for place, strand in enumerate(strands):
        opening = None if strand.begun else strand.bursts[0]
        # The watch rises again at midnight for yesterday's event, which has its documents already.
        if opening and opening.sort == Sort.WATCH and forerunners.followed_by(opening):
            members[place] = members[place][members[place] >= scene.first_of_shift]
    worded = [one for strand in strands for one in strand.bursts if _caught_on(scene, one, strand)]
    # A few stragglers tell a strand no better than its earlier shifts have.
    told = [
        places if strand.bursts or len(places) >= FEWEST_VOICES else places[:0]
        for strand, places in zip(strands, members, strict=True)
    ]
    told += [burst.documents[-_SHOWN_DOCUMENTS:] for burst in worded]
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
        if strand.begun:
            id_, follows = strand.begun.id, strand.begun.follows
        else:
            first = strand.bursts[0]
            follows = forerunners.followed_by(first)
            # Not by its first post, which late data often changes.
            id_ = _id(day, teller.watch, f"{first.sort:d}{first.name}")
        subjects, keys = list(map(subject_of, strand.bursts)), [one.key for one in at(places)]
        sums = _heard_at(scene, places), gist, *totals_at(places)
        parts.append(Part(id_, day, id_, follows, subjects, keys, *sums))
        free[places] = False
    for follows, places in forerunners.lingering(free):
        id_, keys = _id(day, teller.watch, follows), [one.key for one in at(places)]
        sums = _heard_at(scene, places), _UNTOLD, *totals_at(places)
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
    for number, share in shared_out(scene, owners, teller.segmenter):
        part, ids = parts[number], map(bytes.decode, share.ids.tolist())
        part.documents.extend(zip(share.times.tolist(), ids, strict=True))
        part.documents.sort()
        more = _totals(share.scores, share.personal, teller.correction)
        for totals, added in zip((part.totals, part.personal_totals), more, strict=True):
            totals[:] = map(add, totals, added)
        new = np.flatnonzero(share.originals & ~np.isin(share.authors, scene.authors[held[number]]))
        firsts = np.unique(share.authors[new], return_index=True)[1]
        part.heard_at.extend(share.times[new[firsts]].tolist())
        part.heard_at.sort()


def _caught_on(scene: Scene, burst: Burst, strand: Strand) -> bool:
    """Whether a word is worth telling as a development: enough of what follows takes it up."""
    if burst.sort != Sort.WORD or (burst is strand.bursts[0] and not strand.begun):
        return False
    later = strand.documents[strand.documents >= burst.documents[0]]
    taken_up = np.isin(scene.holders_in_shift(burst.subject), later).sum()
    return bool(taken_up >= _LEAST_TAKEN_UP * len(later))


def _id(day: int, watch: str, name: str) -> str:
    digest = xxhash.xxh3_64_hexdigest(f"{watch}\n{name}".encode())
    return f"{date.fromordinal(day):%Y%m%d}-{digest[:8]}"


def _as_written(hashtag: str, document: Document) -> str:
    """Hashtags are stored in lower case."""
    at = document.text.lower().find(hashtag)
    written = document.text[at : at + len(hashtag)]
    return written if written.lower() == hashtag else hashtag


def _heard_at(scene: Scene, places: Places) -> list[int]:
    for speakers in (scene.wordings, scene.authors):
        firsts = dict(zip(speakers[places][::-1].tolist(), places[::-1].tolist(), strict=True))
        places = np.array(sorted(firsts.values()), np.intp)
    times: list[int] = scene.times[places].tolist()
    return times


def _totals(
    scores: NDArray[np.integer], personal: Flags, correction: Correction
) -> tuple[list[int], list[int]]:
    """Of all these documents, and of the personal ones."""
    sums = np.zeros((2, VOICES.start), np.int64)
    for first in range(0, len(scores), _ROWS_A_SUM):
        some = slice(first, first + _ROWS_A_SUM)
        totals = totals_of_rows(scores[some].astype(np.int64), correction)[:, : VOICES.start]
        sums += totals.sum(axis=0), totals[personal[some]].sum(axis=0)
    return sums[0].tolist(), sums[1].tolist()
