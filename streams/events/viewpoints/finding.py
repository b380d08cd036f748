"""From documents to viewpoints. The same documents in the same order give the same ones."""

import re
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from schemas.formats.folding import simplify
from schemas.matcher import LINK
from streams.core.arrays import Reals
from streams.core.grid import Key
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.evidence.salience import one_a_voice
from streams.events.viewpoints.clauses import Clause, clauses_in
from streams.events.viewpoints.grouping import groups_of
from streams.events.viewpoints.targets import Targets
from streams.events.viewpoints.wording import asks
from streams.text.batch import CutText, TextBatch
from streams.text.cleaning import EMOTICON, HASHTAG, MENTION, own_words, visible
from streams.text.near_copies import copy_groups
from streams.text.words import Segmenter

MOST_VOICES = 1000  # that are read

_QUOTES = 2
_QUOTED_AMONG = 12  # of the best fits
_SURE_FIT = 2.5
_QUOTE_LENGTHS = range(12, 61)
_LEAST_FEELING = 0.25  # of a viewpoint's mean scores. With less of every emotion, it is neutral
_MARKUP = re.compile("|".join(one.pattern for one in (LINK, HASHTAG, MENTION, EMOTICON)) + "|//")
_SENTENCE = re.compile(r"[^。！？!?\n]+[。！？!?]*[”」]?")
_PART = re.compile(r"[^，,；;\s]+[，,；;\s]*")


class Document(NamedTuple):
    key: Key
    text: str  # as it was written
    url: str
    news: bool
    shares: Sequence[int]  # of each emotion, or none
    cut: CutText


class Quote(NamedTuple):
    text: str
    id: str
    url: str


class Viewpoint(NamedTuple):
    label: str
    asks: bool
    emotion: str | None
    target: str | None
    quotes: list[Quote]
    posts: list[Key]  # one for each voice, the best fit first


class Opinion(NamedTuple):
    viewpoints: list[Viewpoint]  # the largest first
    left_over: list[Key]  # one for each voice that is in none
    sampled: bool = False  # whether there were more voices than these

    @property
    def voices(self) -> int:
        return len(self.left_over) + sum(len(one.posts) for one in self.viewpoints)


def opinion_of(documents: Sequence[Document], segmenter: Segmenter) -> Opinion:
    """A voice's first document speaks for it. News only tells what is not a viewpoint."""
    if not documents:
        return Opinion([], [])
    cuts = [one.cut for one in documents]
    groups = copy_groups(batch := TextBatch.of(cuts))
    of_news = np.isin(groups, groups[[one.news for one in documents]])
    voices = one_a_voice(np.flatnonzero(~of_news).tolist(), cuts, groups)
    speakers = [documents[at] for at in islice(voices, MOST_VOICES)]
    texts = [simplify(one.text) for one in speakers]
    titles = [cut.title.replace("\t", "") for cut in cuts]
    news = [one.cut.body.replace("\t", "") for one in documents if one.news]
    viewpoints = []
    if clauses := clauses_in(texts, titles, news, segmenter):
        targets = Targets(batch, segmenter)
        for group in groups_of(clauses):
            label, said = clauses.all[group.label].text, [clauses.all[at] for at in group.members]
            members = [speakers[one.voice] for one in said]
            target = targets.of(
                label, [one.text for one in said], [own_words(texts[one.voice]) for one in said]
            )
            viewpoints.append(
                Viewpoint(
                    label=label.replace(",", "，"),
                    asks=asks(label),
                    emotion=_emotion(members, clauses.feelings[group.members]),
                    target=target,
                    quotes=_quotes(label, said, members, group.fits),
                    posts=[one.key for one in members],
                )
            )
    placed = {key for viewpoint in viewpoints for key in viewpoint.posts}
    left_over = [one.key for one in speakers if one.key not in placed]
    return Opinion(viewpoints, left_over, sampled=next(voices, None) is not None)


def _emotion(members: Sequence[Document], of_clauses: Reals) -> str | None:
    """Posts and clauses count alike: a fond remark often stands in a post about a scandal."""
    if not (shares := [one.shares for one in members if one.shares]):
        return None
    of_posts = np.mean(shares, axis=0)[:-1] / SCALE
    felt = (of_posts + of_clauses.mean(axis=0)[:-1]) / 2
    is_felt = min(of_posts.max(), felt.max()) >= _LEAST_FEELING
    return EMOTIONS[int(felt.argmax())] if is_felt else "neutral"


def _quotes(
    label: str, said: Sequence[Clause], members: Sequence[Document], fits: Reals
) -> list[Quote]:
    """Of the sure fits, those of a good length that do not repeat the label or each other."""
    quotes, seen = [], {label}
    for clause, one, fit in zip(said, members, fits[:_QUOTED_AMONG], strict=False):
        text = _sentence(one.text, clause.text)
        flaws = (clause.text in seen) + (len(text) not in _QUOTE_LENGTHS)
        quotes.append((flaws - min(fit, _SURE_FIT), Quote(text, one.key[1], one.url)))
        seen.add(clause.text)
    return [quote for _, quote in sorted(quotes, key=itemgetter(0))[:_QUOTES]]


def _sentence(text: str, clause: str) -> str:
    """The sentence that holds the clause, as it was written. Of a long one, the part around it."""
    for sentence in _SENTENCE.findall(_MARKUP.sub("\n", visible(text))):
        if clause in simplify(sentence):
            parts: list[str] = _PART.findall(sentence)
            while len(parts) > 1 and len("".join(parts)) > _QUOTE_LENGTHS[-1]:
                if clause in simplify("".join(parts[1:])) and clause not in simplify(parts[1]):
                    parts = parts[1:]
                elif clause in simplify("".join(parts[:-1])):
                    parts = parts[:-1]
                else:
                    break
            quote = "".join(parts).strip("，,；;：: ")
            return quote if len(quote) <= 2 * _QUOTE_LENGTHS[-1] else clause
    return clause
