"""Finds the most salient documents of a selection, and one of each voice."""

from collections.abc import Mapping, Sequence
from itertools import islice

from xxhash import xxh3_64_intdigest

from streams.core.grid import Key
from streams.core.labels import SCALE
from streams.emotion.evidence.salience import one_a_voice
from streams.store.clickhouse import Database
from streams.store.documents import rows_at
from streams.text.batch import CutText, TextBatch
from streams.text.near_copies import copy_groups
from streams.watches.documents import Order
from streams.watches.selection import Selection

MOST_SALIENT = 10_000  # posts in one list
MOST_UNSAMPLED = 100_000  # documents. The best of more lie so far apart that each is a read
_MOST_CANDIDATES = 2 * MOST_SALIENT  # among which copies and repeats are passed over
_FEWEST_CANDIDATES = 200
_COMPARED_CHARACTERS = 1000  # of a cut text, to tell whether it is a copy
_MOST_SALIENT_FIRST = Order((f"-toInt64(round(ifNull(salience, 0) * {SCALE:d}))", "posted_at"))
_ANY = ""  # emotion


def most_salient(
    database: Database,
    selection: Selection,
    where: str,
    limit: int,
    emotions: Sequence[str] = (_ANY,),
) -> list[Key]:
    """Returns up to `limit` of each emotion in turn, the best first. They share their queries.

    `where` is a condition on `posted_at`.
    """
    best: dict[str, list[Key]] = {}
    most = max(2 * limit, _FEWEST_CANDIDATES)
    while wanted := [emotion for emotion in emotions if emotion not in best]:
        ranked = _ranked(database, selection, where, most, wanted)
        texts = _texts(database, [key for keys in ranked.values() for key in keys])
        for emotion, keys in ranked.items():
            distinct = _distinct([key for key in keys if key[1] in texts], texts, limit)
            if len(distinct) == limit or len(keys) < most or most >= _MOST_CANDIDATES:
                best[emotion] = distinct
        most = min(10 * most, _MOST_CANDIDATES)
    return [key for emotion in emotions for key in best[emotion]]


def drawn_hours(counts: Mapping[int, int]) -> list[int]:
    """All hours where they hold few documents, or else a repeatable draw of half that number."""
    if sum(counts.values()) <= MOST_UNSAMPLED:
        return list(counts)
    drawn, documents = [], 0
    for hour in sorted(counts, key=lambda hour: xxh3_64_intdigest(b"%d" % hour)):
        drawn.append(hour)
        if (documents := documents + counts[hour]) >= MOST_UNSAMPLED // 2:
            break
    return drawn


def _ranked(
    database: Database, selection: Selection, where: str, most: int, emotions: Sequence[str]
) -> dict[str, list[Key]]:
    """Ties go to the earliest."""
    group = "''" if _ANY in emotions else "emotion"
    rows = database.rows(
        f"SELECT {group}, posted_at, id FROM documents WHERE {selection.at(where)} "
        f"AND salience IS NOT NULL AND {group} IN {{emotions:Array(String)}} "
        f"{_MOST_SALIENT_FIRST.clause} LIMIT {most:d} {'BY emotion' if emotions[1:] else ''}",
        emotions=list(emotions),
        **selection.parameters,
    )
    return {one: [(time, id_) for of, time, id_ in rows if of == one] for one in emotions}


def _texts(database: Database, keys: Sequence[Key]) -> dict[str, CutText]:
    """Reads the start of their words, by id."""
    starts = (f"leftUTF8({cut}, {_COMPARED_CHARACTERS:d})" for cut in ("title_cut", "body_cut"))
    found = rows_at(database, "merged", f"{', '.join(starts)}, author, article", keys)
    return {id_: CutText(title, body, (), *about) for id_, (title, body, *about) in found.items()}


def _distinct(keys: Sequence[Key], by_id: Mapping[str, CutText], limit: int) -> list[Key]:
    if not (texts := [by_id[id_] for _, id_ in keys]):
        return []
    places = one_a_voice(range(len(keys)), texts, copy_groups(TextBatch.of(texts)))
    return [keys[at] for at in islice(places, limit)]
