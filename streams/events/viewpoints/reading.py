"""Reads a repeatable sample of a span's documents, and finds their viewpoints."""

from functools import lru_cache
from math import ceil
from threading import Timer

from streams.core.grid import Span
from streams.events.viewpoints.finding import MOST_VOICES, Document, Opinion, opinion_of
from streams.store.generations import Generation
from streams.store.spans import during_any
from streams.text.batch import CutText
from streams.text.words import Segmenter, segmenter_for
from streams.watches.selection import Selection

_MOST_DOCUMENTS = 3 * MOST_VOICES // 2  # some are news, or copies
_MOST_DRAWN = 8000  # among which the repeats of an author or a text are passed over
_CHARACTERS = 600
_MOST_SCANNED = 50_000  # documents. Of more, only those in some slices of the span are read
_SLICES = 96
_SHORTEST_SLICED = 3600  # seconds
_GOLDEN = 0.6180339887  # steps through a slice's place, so that it keeps to no hour of the day
_KEPT_SECONDS = 60


@lru_cache(maxsize=4)
def remembered_opinion(documents: tuple[Document, ...], segmenter: Segmenter) -> Opinion:
    """Whoever has read the viewpoints asks next for the posts behind one.

    The documents are the key, and any of them may be erased, so they are not kept for long.
    """
    opinion = opinion_of(documents, segmenter)
    forgetting = Timer(_KEPT_SECONDS, remembered_opinion.cache_clear)
    forgetting.daemon = True
    forgetting.start()
    return opinion


def opinion_during(generation: Generation, selection: Selection, span: Span) -> Opinion:
    """Documents are drawn in the order of their hashed ids, whatever their spread or time."""
    source = f"{selection.merged_during(span)} AND language = 'zh' AND (scored OR kind = 'news')"
    [(count, first, last)] = generation.database.rows(
        f"SELECT count(), min(posted_at), max(posted_at) FROM {source}", **selection.parameters
    )
    if sliced := count > _MOST_SCANNED and last - first > _SHORTEST_SLICED:
        slices = _slices((first, last + 1), _MOST_SCANNED / 2 / count)
        source += f" AND {next(during_any('posted_at', slices))}"
    rows = generation.database.rows(
        f"""
        SELECT posted_at, id, opening, url, news, shares, title_cut, cut, hashtags, author, article
        FROM (
            SELECT * FROM (
                SELECT
                    posted_at, id, url, shares, title_cut, hashtags, author, article,
                    kind = 'news' AS news, cityHash64(id) AS lot,
                    leftUTF8(text, {_CHARACTERS:d}) AS opening,
                    leftUTF8(body_cut, {_CHARACTERS:d}) AS cut
                FROM {source}
                ORDER BY lot, id LIMIT {_MOST_DRAWN:d}
            ) ORDER BY lot, id LIMIT 1 BY if(author = 0 OR news, lot, author)
        ) ORDER BY lot, id LIMIT 1 BY if(news, id, concat(title_cut, cut))
        LIMIT {_MOST_DOCUMENTS:d}
        """,
        **selection.parameters,
    )
    documents = tuple(
        Document(
            (time, id_),
            text,
            url,
            bool(news),
            tuple(shares),
            CutText(title, body, tuple(tags), *by),
        )
        for time, id_, text, url, news, shares, title, body, tags, *by in rows
    )
    opinion = remembered_opinion(documents, segmenter_for(generation.analysis.vocabulary))
    partial = sliced or count > _MOST_DRAWN or len(rows) == _MOST_DOCUMENTS
    return opinion._replace(sampled=opinion.sampled or partial)


def _slices(span: Span, share: float) -> list[Span]:
    """That share of each of a span's equal parts, so that every moment has much the same chance."""
    start, end = span
    part = (end - start) / _SLICES
    starts = (int(start + part * (n + n * _GOLDEN % 1 * (1 - share))) for n in range(_SLICES))
    return [(first, first + ceil(part * share)) for first in starts]
