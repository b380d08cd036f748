"""Cleans, segments, scores and folds texts. The same text always gives the same analysis."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import msgspec

from schemas.formats.folding import simplify
from schemas.matcher import Folded, folded_text
from schemas.settings.vocabulary import Vocabulary, canonical
from schemas.settings.watches import Kind
from streams.emotion.scoring.scorer import Score, Scorer
from streams.text import cleaning
from streams.text.language import Language, is_wordless, language_of
from streams.text.words import segmenter_for

_BUILT_IN = Vocabulary()
_HASHTAGS_KEPT = 4096  # with their words, in about 1 MB


class Text(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def quoted(self) -> str: ...
    @property
    def article(self) -> bool: ...


class Analysis(msgspec.Struct, frozen=True, gc=False):
    language: Language
    kind: Kind
    score: Score | None
    folded: Folded
    title_cut: str  # a line for the headline, which may be empty, and one for each hashtag
    body_cut: str  # like those lines, as `Segmenter.cut` gives it
    hashtags: list[str]


class _Cleaned(msgspec.Struct, frozen=True, gc=False):
    language: Language
    kind: Kind
    scored: str  # as `scored_words` gives it, or empty where the text gets no score
    folded: Folded
    headline: str
    hashtags: list[str]
    body: str


class Analyzer:
    def __init__(self, scorer: Scorer, vocabulary: Vocabulary = _BUILT_IN) -> None:
        self.model = scorer.name
        self.scorer = scorer
        self.segmenter = segmenter_for(vocabulary)
        self._muted = frozenset(vocabulary.muted_hashtags) | {""}
        self._hashtag = lru_cache(maxsize=_HASHTAGS_KEPT)(self._spelt_and_cut)

    def read(self, texts: Sequence[Text]) -> list[Analysis]:
        cleaned = list(map(_cleaned, texts))
        scores = iter(self.scorer.score([one.scored for one in cleaned if one.scored]))
        return [self._analysis(one, next(scores) if one.scored else None) for one in cleaned]

    def _analysis(self, text: _Cleaned, score: Score | None) -> Analysis:
        tags = {
            tag: cut for tag, cut in map(self._hashtag, text.hashtags) if tag not in self._muted
        }
        headline = self.segmenter.cut(text.headline) if text.headline else ""
        return Analysis(
            language=text.language,
            kind=text.kind,
            score=score,
            folded=text.folded,
            title_cut="\n".join((headline, *tags.values())),
            body_cut=self.segmenter.cut(text.body),
            hashtags=list(tags),
        )

    def _spelt_and_cut(self, hashtag: str) -> tuple[str, str]:
        tag = canonical(hashtag)
        return tag, self.segmenter.cut(tag)


def _cleaned(item: Text) -> _Cleaned:
    title, text = simplify(item.title), simplify(item.text)
    said, (headline, hashtags, body) = cleaning.own_words_and_parts(text)
    if title:
        said_above, above = cleaning.own_words_and_parts(title)
        said = f"{said_above} {said}".strip()
        headline, hashtags = f"{above.headline} {above.body} {headline}", above.hashtags + hashtags
    # An emoticon's name, such as [doge], says nothing of the language around it.
    prose = cleaning.EMOTICON.sub(" ", said)
    wordless = is_wordless(prose)
    language = language_of(title + text if wordless else prose)
    return _Cleaned(
        language=language,
        kind="news" if item.article or cleaning.is_report(text) else "personal",
        scored=said if wordless or language == "zh" else "",
        folded=folded_text(title, text, simplify(item.quoted)),
        headline=headline,
        hashtags=hashtags,
        body=body,
    )
