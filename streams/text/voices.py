"""Counts a group of copies, and all that one author wrote, as one voice."""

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

    def heard_in_posts(self, terms: Places, documents: Places) -> Places:
        """Returns each term once for each voice, given its pairs with the posts that hold it."""
        posts = np.flatnonzero(~self.articles[documents])
        terms, documents = _one_of_each(terms[posts], documents[posts], self.groups)
        return _one_of_each(terms, documents, self.authors)[0]

    def heard_in_articles(self, terms: Places, documents: Places, titled: Flags) -> Places:
        """Returns each term once for each voice, given its uses.

        A day has few articles, so uses count. Of an author's, the one that has the most is heard.
        """
        articles = np.flatnonzero(self.articles)
        originals = np.zeros(len(self.groups), bool)
        originals[articles[np.unique(self.groups[articles], return_index=True)[1]]] = True
        used = originals[documents]
        pairs, which = np.unique(terms[used] << 32 | documents[used], return_inverse=True)
        weights = np.bincount(which, np.where(titled[used], _VOICES_OF_A_HEADLINE, 1))
        by_author = pairs >> 32 << 32 | self.authors[pairs & 0xFFFFFFFF]
        pairs, which = np.unique(by_author, return_inverse=True)
        voices = np.zeros(len(pairs), np.intp)
        np.maximum.at(voices, which, weights.astype(np.intp).clip(max=_MOST_VOICES_OF_AN_ARTICLE))
        return (pairs >> 32).repeat(voices)


def _one_of_each(terms: Places, documents: Places, classes: Places) -> tuple[Places, Places]:
    """Keeps, for each term, the first document of each class."""
    bits = len(classes).bit_length()
    packed = np.sort((terms << bits | classes[documents]) << bits | documents)
    packed = packed[changes_in(packed >> bits)]
    return packed >> 2 * bits, packed & (1 << bits) - 1
