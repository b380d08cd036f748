"""Finds hashtags that are added to posts on any subject, as for a platform's reward scheme."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

import numpy as np

from streams.core.arrays import Flags, Hashes
from streams.hotwords.counts import Counted, Frequencies, History, Unit
from streams.text.batch import CutText
from streams.text.runs import FACTORS, hash_words, pieces_of

_FEWEST_POSTS = 10
_MOST_HASHTAGS = 30  # a post with more says nothing of any, and would cost their square
# Shares of its posts:
_LEAST_ACCOMPANIED = 0.8  # that have another hashtag too
_MOST_SPOKEN = 0.1  # whose own text has one of its words
_LEAST_UNDER_SUBJECTS = 0.5  # that have a hashtag which is not of this sort
_MOST_UNDER_ONE_SUBJECT = 1 / 3


def campaign_tags(documents: Sequence[CutText], is_term: Callable[[str], bool]) -> set[str]:
    tagged: dict[str, list[CutText]] = defaultdict(list)
    for document in documents:
        for tag in document.hashtags if len(document.hashtags) <= _MOST_HASHTAGS else ():
            tagged[tag].append(document)
    riders = {
        tag
        for tag, posts in tagged.items()
        if len(posts) >= _FEWEST_POSTS
        and sum(len(post.hashtags) > 1 for post in posts) >= _LEAST_ACCOMPANIED * len(posts)
        and not _is_spoken_of(tag, posts, is_term)
    }
    return {tag for tag in riders if _is_spread(tagged[tag], riders)}


def of_campaigns(counted: Counted, unit: Unit, background: Sequence[History]) -> Flags:
    """Whether each term is a campaign tag, or a word that half its documents have from one.

    An hour has too few posts to tell, so what the background found holds too.
    """
    tags, words = counted.units["hashtag"], counted.units["word"]
    found = np.concatenate([counted.campaigns, *(day.campaigns for day in background)])
    campaigns = Frequencies(np.sort(found), np.ones(len(found), np.int64)).of(tags.hashes) > 0
    if unit == "hashtag":
        return campaigns
    if not campaigns.any():
        return np.zeros(len(words.df), bool)
    brought = [Frequencies.none()]
    for at in np.flatnonzero(campaigns).tolist():
        pieces = _hashed_pieces(tags.terms[at])
        brought.append(Frequencies(pieces, np.full(len(pieces), tags.df[at])))
    return 2 * Frequencies.sum(brought).of(words.hashes) >= words.df


@lru_cache(maxsize=256)
def _hashed_pieces(tag: str) -> Hashes:
    """Hashes the pieces of a hashtag that are short enough to be words."""
    return hash_words([piece for piece in pieces_of(tag) if len(piece) <= len(FACTORS)])


def _is_spoken_of(tag: str, posts: Sequence[CutText], is_term: Callable[[str], bool]) -> bool:
    line = posts[0].title.split("\n")[1 + posts[0].hashtags.index(tag)]
    return any(
        sum(word in post.body for post in posts) > _MOST_SPOKEN * len(posts)
        for word in filter(is_term, line.split("\t"))
    )


def _is_spread(posts: Sequence[CutText], riders: Collection[str]) -> bool:
    subjects = [[tag for tag in post.hashtags if tag not in riders] for post in posts]
    if sum(map(bool, subjects)) < _LEAST_UNDER_SUBJECTS * len(posts):
        return False
    commonest = max(Counter(tag for tags in subjects for tag in tags).values())
    return commonest <= _MOST_UNDER_ONE_SUBJECT * len(posts)
