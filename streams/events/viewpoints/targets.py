"""Finds the name or noun that a viewpoint's feeling is aimed at."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from streams.events.viewpoints.wording import grades
from streams.hotwords.phrases import mend
from streams.text.batch import TextBatch
from streams.text.words import Segmenter

_LEAST_IN_CLAUSES = 0.4  # of the voices
_LEAST_IN_POSTS = 0.5
_FEWEST_USES = 3
_FEWEST_OF_A_NOUN = 3  # voices
_LEAST_OF_A_PART = 0.6  # of its users, that a longer word needs to stand for it
# The dictionary takes many verbs and adjectives for nouns. Their neighbours give them away.
_AS_A_PREDICATE = "(?:[很太挺超最越没又已就一]|直接|亲自){0}|{0}[了着过]|不{0}(?!的)"
_MOST_AS_A_PREDICATE = 0.08
_VAGUE = re.compile(
    ".*(?:时候|事情|事件|问题|东西|个人|世界|感觉|意思|样子|地方|方面|情况|状况|[候儿])"
)


class Targets:
    def __init__(self, batch: TextBatch, segmenter: Segmenter) -> None:
        self._batch, self._segmenter = batch, segmenter

    def of(self, label: str, clauses: Sequence[str], posts: Sequence[str]) -> str | None:
        """A name in the clauses, or the label's noun if they share it, or a name in the posts."""

        def is_its_noun(word: str) -> bool:
            """Clauses are grouped by shared characters, so two that share a noun prove nothing."""
            users = sum(word in clause.lower() for clause in clauses)
            return word in label and users >= _FEWEST_OF_A_NOUN and self._is_noun(word)

        return (
            self._shared(clauses, _LEAST_IN_CLAUSES, self._is_name)
            or self._shared(clauses, _LEAST_IN_CLAUSES, is_its_noun)
            or self._shared(posts, _LEAST_IN_POSTS, self._is_name)
        )

    def _shared(
        self, texts: Sequence[str], least: float, fits: Callable[[str], bool]
    ) -> str | None:
        lower = [text.lower() for text in texts]
        whole = "\n".join(lower)
        users = {word: sum(word in text for text in lower) for word in self._words if word in whole}
        found = [w for w, count in users.items() if count >= max(2, least * len(texts)) and fits(w)]
        if not found:
            return None
        best = max(found, key=lambda word: (users[word], whole.count(word)))
        longer = (w for w in found if best in w and users[w] >= _LEAST_OF_A_PART * users[best])
        word = max(longer, key=len)
        written = re.search(re.escape(word), "\n".join(texts), re.IGNORECASE)
        return written[0] if written else word

    def _is_name(self, word: str) -> bool:
        """One that has the shape of a name, or a new word of the titles that is no common one."""
        segmenter = self._segmenter
        shaped = segmenter.part_of_speech(word) in ("person", "organisation")
        new = not segmenter.is_known(word) and word in self._titles
        new = new and _tags(word)[-1] not in ("n", "a", "b")
        return (shaped or (new and not _has_a_verb(word))) and not self._is_predicate(word)

    def _is_noun(self, word: str) -> bool:
        return (
            _tags(word)[-1][0] in "nj"
            and not (_has_a_verb(word) or _VAGUE.fullmatch(word))
            and not self._is_predicate(word)
        )

    def _is_predicate(self, word: str) -> bool:
        uses = re.findall(_AS_A_PREDICATE.format(re.escape(word)), self._bodies)
        return grades(word) or len(uses) > _MOST_AS_A_PREDICATE * self._bodies.count(word)

    @cached_property
    def _words(self) -> list[str]:
        """With the batch's own phrases, since a dictionary splits new names."""
        mended = mend(self._batch, self._segmenter, with_grams=False).batch
        words = mended.spellings(mended.words.uses.counts >= _FEWEST_USES)
        return sorted(filter(self._segmenter.is_term, words))

    @cached_property
    def _titles(self) -> str:
        return "\n".join(one.title for one in self._batch.documents).replace("\t", "")

    @cached_property
    def _bodies(self) -> str:
        return "\n".join(one.body for one in self._batch.documents).replace("\t", "")


def _tags(word: str) -> list[str]:
    import rjieba

    return [tag for _, tag in rjieba.tag(word)]


def _has_a_verb(word: str) -> bool:
    tags = _tags(word)
    is_an_idiom = len(word) == 4 and len(tags) == 1  # the dictionary files many as nouns
    return is_an_idiom or any(tag[0] in "vdilmp" for tag in tags)
