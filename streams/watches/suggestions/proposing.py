"""Proposes words to keep out of a watch, and words to add to it, from a sample of its documents.

Two documents are alike as far as they share words that are rarer outside the watch. A word's
kinship is how alike its documents are to the others, where 1 is as alike as any two. Porridge
shares next to nothing with phones, so 小米粥 and 南瓜 have a low one in a watch of 小米.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from schemas.matcher import HAN, Condition, Folded
from streams.core.arrays import Flags, Floats
from streams.text.names import is_common
from streams.text.words import Segmenter
from streams.watches.suggestions.sample import Background, Match, Sample, terms_of
from streams.watches.whole_words import word_across

Reason = Literal["longer", "apart", "companion", "hashtag"]

MOST_PROPOSED: dict[Reason, int] = {"longer": 6, "apart": 5, "companion": 7, "hashtag": 3}
LEAST_LOYALTY = 0.45  # the part of a word's documents that the watch holds already
_FEWEST_VOICES = 3
_LEAST_LIFT = 4  # a word's rate in the watch, over its rate outside
# A project may hold nothing but the topic, so more documents are imagined outside it.
_IMAGINED, _IMAGINED_RATE = 1000, 0.002
_LARGEST_GROUP = 0.4  # of the sample
# Kinships. A word of the dictionary that swallows the phrase is suspect already.
_APART, _APART_IF_KNOWN, _APART_IF_KNOWN_AND_LONE, _AKIN = 0.25, 0.7, 0.45, 0.65
_OF_HAN = re.compile(f"[{HAN}]+")


def proposals(
    sample: Sample, wanted: Sequence[Condition], background: Background
) -> dict[Reason, list[str]]:
    """The best come first. `wanted` are the watch's phrases, and `background` counts the terms.

    It gives more to add than are wanted, since some will turn out to bring nothing new.
    """
    own = [phrase for condition in wanted for phrase in condition.phrases]
    terms = [term for term in sample.terms if not any(term in phrase for phrase in own)]
    if not terms:
        return {}
    inside = np.array([sample.counts[term] for term in terms])
    outside = (np.array([background.counts.get(term, 0) for term in terms]) - inside).clip(0)
    others = max(background.documents - sample.documents, 0) + _IMAGINED
    lift = inside / sample.documents / ((outside + _IMAGINED * _IMAGINED_RATE) / others)
    loyalty = inside / (inside + outside)

    has = _table([terms_of(match) for match in sample.voices], terms)
    likeness = _likeness(has * np.log(lift.clip(1)))
    kinship, voices = _kinship(likeness, has), has.sum(axis=0)
    telling = (voices >= _FEWEST_VOICES) & (lift >= _LEAST_LIFT)
    apart = telling & (kinship < _APART) & (voices <= _LARGEST_GROUP * len(has))
    longer, taken = _longer(sample, wanted, likeness)
    # An everyday word, such as 汽车, may go with the topic this week and with another the next.
    is_new = np.array(
        [not (is_common(one) or any(phrase in one for phrase in own)) for one in terms]
    )
    # The background is a sample too, so the exact counts have the last word on loyalty.
    akin = telling & is_new & (kinship >= _AKIN) & (loyalty >= 0.8 * LEAST_LOYALTY)
    is_hashtag = np.array([term in sample.hashtags for term in terms])
    closeness = akin * voices * loyalty**2
    places: dict[Reason, list[int]] = {
        "apart": _covering(has, apart * (1 - kinship), taken, "apart", _FEWEST_VOICES),
        "companion": _best(closeness * ~is_hashtag, 2 * MOST_PROPOSED["companion"]),
        "hashtag": _best(closeness * is_hashtag, 2 * MOST_PROPOSED["hashtag"]),
    }
    return {"longer": longer, **{why: [terms[at] for at in some] for why, some in places.items()}}


def _longer(
    sample: Sample, wanted: Sequence[Condition], likeness: Floats
) -> tuple[list[str], Flags]:
    """Also flags the documents that have one of these words."""
    found = [dict(_swallowing(match, wanted, sample.segmenter)) for match in sample.voices]
    known = {word for some in found for word, is_known in some.items() if is_known}
    words = sorted(set().union(*found) - {phrase for one in wanted for phrase in one.phrases})
    has = _table([set(some) for some in found], words)
    kinship, voices = _kinship(likeness, has), has.sum(axis=0)
    limits = np.where(
        [word in known for word in words],
        np.where(voices > 1, _APART_IF_KNOWN, _APART_IF_KNOWN_AND_LONE),
        np.where(voices >= _FEWEST_VOICES, _APART, 0),
    )
    chosen = _covering(
        has, (kinship < limits) * (1 - kinship), np.zeros(len(has), bool), "longer", 1
    )
    return [words[at] for at in chosen], has[:, chosen].sum(axis=1) > 0


def _swallowing(
    match: Match, wanted: Sequence[Condition], segmenter: Segmenter
) -> Iterator[tuple[str, bool]]:
    """Words that take in a phrase, as 小米粥 does, or one end of it, as 升华为 does.

    Each says whether the dictionary has it. A phrase and a lone character may be a new one: 苹果干.
    """
    text = match.folded.prose or match.folded.text
    lone = {word for word in match.words if len(word) == 1 and not segmenter.is_stop_word(word)}
    for start, end in (place for one in wanted for place in one.places(Folded(text, ""))):
        left, right = (word_across(segmenter, text, edge) for edge in (start, end))
        if left or right:
            yield text[left[0] if left else start : right[1] if right else end], True
            continue
        before, phrase, after = text[start - 1 : start], text[start:end], text[end : end + 1]
        for sign, word in ((before, before + phrase), (after, phrase + after)):
            if sign in lone and _OF_HAN.fullmatch(word):
                yield word, False


def _table(each: Sequence[set[str]], terms: Sequence[str]) -> Flags:
    """A row for each document, and a column for each term."""
    columns = {term: place for place, term in enumerate(terms)}
    has = np.zeros((len(each), len(terms)), bool)
    for row, own in zip(has, each, strict=True):
        row[[columns[term] for term in own if term in columns]] = True
    return has


def _likeness(weights: Floats) -> Floats:
    """Of every two documents. The root keeps near copies from outweighing all the rest."""
    vectors = weights / np.linalg.norm(weights, axis=1, keepdims=True).clip(1e-9)
    likeness: Floats = np.sqrt(vectors @ vectors.T)
    np.fill_diagonal(likeness, 0)
    return likeness


def _kinship(likeness: Floats, has: Flags) -> Floats:
    """For each column: the mean likeness of its documents to the others, over that of any two."""
    size, members = len(has), has.sum(axis=0)
    across = (likeness @ ~has * has).sum(axis=0)
    expected = members * (size - members) * likeness.sum() / max(size * (size - 1), 1)
    kinship: Floats = np.divide(across, expected, out=np.ones(len(across)), where=expected > 0)
    return kinship


def _covering(has: Flags, worth: Floats, taken: Flags, reason: Reason, fewest: int) -> list[int]:
    """Each column in turn is the one that adds most, so that no group is named twice."""
    chosen: list[int] = []
    while has.size and len(chosen) < MOST_PROPOSED[reason]:
        fresh = has[~taken].sum(axis=0)
        gains = worth * fresh * (fresh >= fewest)
        if gains.max() <= 0:
            break
        chosen.append(int(gains.argmax()))
        taken = taken | has[:, chosen[-1]]
    return chosen


def _best(scores: Floats, most: int) -> list[int]:
    return [at for at in np.argsort(-scores, kind="stable")[:most].tolist() if scores[at] > 0]
