"""Reads a sample of a watch's documents, and counts the documents that have some words."""

from collections.abc import Collection, Sequence

from schemas.formats.folding import fold
from schemas.matcher import Condition, Folded
from streams.core.grid import Span
from streams.store.clickhouse import Database, in_parameters
from streams.store.spans import during
from streams.watches.patterns import has_clue, holds
from streams.watches.selection import Selection
from streams.watches.suggestions.sample import Background, Match

SAMPLE = 600
_BACKGROUND = 20_000  # documents. A fuller range is thinned to about so many
_SIGNS = 800  # that are read of a document


def sample_of(database: Database, selection: Selection, span: Span) -> tuple[list[Match], int]:
    """Also returns how many documents it was drawn from."""
    texts = (
        "concat(title, '\\n', text, '\\n', quoted)",
        *(f"tupleElement(folded, '{part}')" for part in ("text", "prose")),
        "concat(title_cut, '\\t', body_cut)",
    )
    source, parameters = selection.merged_during(span), selection.parameters
    rows = database.rows(
        f"SELECT {', '.join(f'leftUTF8({text}, {_SIGNS:d})' for text in texts)}, hashtags, author "
        f"FROM {source} ORDER BY cityHash64(id), id LIMIT {SAMPLE:d}",
        **parameters,
    )
    matches = [
        Match(written, Folded(text, prose), cut.split(), hashtags, author)
        for written, text, prose, cut, hashtags, author in rows
    ]
    if len(matches) < SAMPLE:
        return matches, len(matches)
    return matches, database.value(f"SELECT count() FROM {source}", **parameters)


def background_of(database: Database, terms: Collection[str], span: Span) -> Background:
    """About how many of all documents have each word or hashtag. The empty one counts them all."""
    where = during("posted_at", span)
    step = max(1, round(database.value(f"SELECT count() FROM copies WHERE {where}") / _BACKGROUND))
    rows = database.rows(
        "SELECT term, count() FROM merged ARRAY JOIN arrayDistinct(arrayFilter("
        "one -> one IN {terms:Array(String)}, arrayConcat([''], hashtags, splitByChar('\\t', "
        "concat(replaceAll(title_cut, '\\n', '\\t'), '\\t', body_cut))))) AS term "
        f"WHERE {where} AND present AND cityHash64(id) % {step:d} = 0 GROUP BY term",
        terms=next(in_parameters(["", *terms])),
    )
    counts = {term: count * step for term, count in rows}
    return Background(counts, counts.get("", 0))


def count_holders(
    database: Database, phrases: Sequence[str], among: Selection, inner: Selection, span: Span
) -> list[tuple[int, int]]:
    """For each phrase, its documents `among` those that are in `inner`, and that are not."""
    if not phrases:
        return []
    each = [Condition((fold(phrase),)) for phrase in phrases]
    clues = [clue for one in each for clue in one.clues]
    is_inner, parameters = inner.numbered(1)
    counted = ", ".join(f"countIf({holds(one)})" for one in each)
    rows = database.rows(
        f"SELECT toBool({is_inner}) AS is_inner, [{counted}] "
        f"FROM {among.merged_during(span)} AND {has_clue(clues)} GROUP BY is_inner",
        **among.parameters | parameters,
    )
    counts = dict.fromkeys([True, False], [0] * len(phrases)) | {row[0]: row[1] for row in rows}
    return list(zip(counts[True], counts[False], strict=True))
