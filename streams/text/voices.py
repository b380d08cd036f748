"""Counts a group of copies, and all that one author wrote, as one voice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streams.core.arrays import Flags, Places
from streams.text.batch import TextBatch
from streams.text.near_copies import copy_groups
from streams.text.runs import changes_in, kinds_of

_VOICES_OF_A_HEADLINE = 3
_MOST_VOICES_OF_AN_ARTICLE = 25


@dataclass(frozen=True)
class Speakers:
    """Who is speaking in each document of a batch."""

    groups: Places  # the first of its copies
    authors: Places  # the first of its author's
    articles: Flags

    @classmethod
    def of(cls, batch: TextBatch) -> "Speakers":
        authors = np.array([one.author for one in batch.documents], np.uint64)
        kinds, firsts = kinds_of(authors)
        return cls(
            copy_groups(batch),
            np.where(authors, firsts[kinds], np.arange(len(authors))),
            np.array([one.article for one in batch.documents], bool),
        )

    @classmethod
    def joined(cls, parts: Sequence["Speakers"]) -> "Speakers":
        """One part's documents after another's. No voice is heard in two."""
        firsts = np.cumsum([0, *(len(part.groups) for part in parts[:-1])])
        return cls(
            np.concatenate([part.groups + at for part, at in zip(parts, firsts, strict=True)]),
            np.concatenate([part.authors + at for part, at in zip(parts, firsts, strict=True)]),
            np.concatenate([part.articles for part in parts]),
        )

    def only(self, chosen: Flags) -> "Speakers":
        groups, authors = _firsts(self.groups[chosen]), _firsts(self.authors[chosen])
        return Speakers(groups, authors, self.articles[chosen])

    def heard_in_posts(self, terms: Places, documents: Places) -> Places:
        """Returns each term once for each voice, given its pairs with the posts that hold it."""
        posts = np.flatnonzero(~self.articles[documents])
        terms, documents = _one_of_each(terms[posts], documents[posts], self.groups)
        return _one_of_each(terms, documents, self.authors)[0]

    def heard_in_articles(
        self, terms: Places, documents: Places, in_title: Places, in_body: Places
    ) -> Places:
        """Returns each term once for each voice, given its pairs and their uses.

        A day has few articles, so uses count. Of an author's, the one that has the most is heard.
        """
        articles = np.flatnonzero(self.articles)
        originals = np.zeros(len(self.groups), bool)
        originals[articles[np.unique(self.groups[articles], return_index=True)[1]]] = True
        used = originals[documents]
        weights = _VOICES_OF_A_HEADLINE * in_title[used] + in_body[used]
        by_author = terms[used] << 32 | self.authors[documents[used]]
        pairs, which = np.unique(by_author, return_inverse=True)
        voices = np.zeros(len(pairs), np.intp)
        np.maximum.at(voices, which, weights.clip(max=_MOST_VOICES_OF_AN_ARTICLE))
        return (pairs >> 32).repeat(voices)


def _firsts(classes: Places) -> Places:
    """Returns the first place of each one's class."""
    firsts = np.empty(classes.max(initial=0) + 1, np.intp)
    firsts[classes] = len(classes)
    np.minimum.at(firsts, classes, np.arange(len(classes)))
    return firsts[classes]


def _one_of_each(terms: Places, documents: Places, classes: Places) -> tuple[Places, Places]:
    """Keeps, for each term, the first document of each class."""
    bits = len(classes).bit_length()
    packed = np.sort((terms << bits | classes[documents]) << bits | documents)
    packed = packed[changes_in(packed >> bits)]
    return packed >> 2 * bits, packed & (1 << bits) - 1
