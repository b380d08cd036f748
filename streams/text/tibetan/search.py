"""Finds the best-scoring way to cut a clause."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count, repeat
from operator import add

from schemas.formats.tibetan import TSHEG
from streams.text.tibetan.features import Clause, Columns

LONGEST_WORD = 4  # in syllables; one word in 4,000 is longer

Tables = Mapping[str, Mapping[str, int]]
# The syllables from `start` to before `end`, the word that they spell, and its affixed particle.
Span = tuple[int, int, str, str]

_IMPOSSIBLE = -(2**60)


def best_spans(
    clause: Clause, tables: Tables, word_score: Callable[[str, int], int], unknown: list[int]
) -> list[Span]:
    """`word_score` is given a word, and the score of an unknown one of its length to fall back on.

    `unknown` holds those, from one syllable up.
    """
    for_cut, for_particle = clause.evidence()
    unknown1, unknown2, unknown3, unknown4 = unknown
    # For a word of 1 to 4 syllables that ends here: the best score before it, and its other
    # syllables. Spelt out, as a loop over the lengths takes twice the time.
    best1, best2, best3, best4 = 0, _IMPOSSIBLE, _IMPOSSIBLE, _IMPOSSIBLE
    lead2 = lead3 = lead4 = ""
    last_spans = []
    for end, syllable, stem, ending, cut_score, particle_score in zip(
        count(1),
        clause.syllables,
        clause.stems,
        clause.endings,
        _scores(for_cut, tables),
        _scores(for_particle, tables),
    ):
        top = _IMPOSSIBLE
        for particle in ("", ending) if ending else ("",):
            word = last = stem if particle else syllable
            score, length = best1 + word_score(word, unknown1), 1
            if (other := best2 + word_score(longer := lead2 + last, unknown2)) > score:
                score, length, word = other, 2, longer
            if (other := best3 + word_score(longer := lead3 + last, unknown3)) > score:
                score, length, word = other, 3, longer
            if (other := best4 + word_score(longer := lead4 + last, unknown4)) > score:
                score, length, word = other, 4, longer
            if particle:
                score += particle_score
            if score > top:
                top, span = score, (end - length, end, word, particle)
        last_spans.append(span)
        best1, best2, best3, best4 = top + cut_score, best1, best2, best3
        lead = syllable + TSHEG
        lead2, lead3, lead4 = lead, lead2 + lead, lead3 + lead
    return _traced_back(last_spans)


def _scores(columns: Columns, tables: Tables) -> Iterator[int]:
    scores: Iterator[int] = repeat(0)
    for name, keys in columns.items():
        scores = map(add, scores, map(tables[name].get, keys, repeat(0)))
    return scores


def _traced_back(last_spans: list[Span]) -> list[Span]:
    spans = [last_spans[-1]]
    while start := spans[-1][0]:
        spans.append(last_spans[start - 1])
    return spans[::-1]
