"""Joins the stories that are angles of one event.

Within a narrow watch, each hashtag of a scandal makes a story of its own. A reader needs one.
"""

from collections.abc import Collection, Sequence
from itertools import combinations

from streams.events.story_facts import Story

_FEWEST_SHARED = 3
_LEAST_SHARED = 0.1  # of the posts under the smaller story's hashtags


def joined(
    stories: Sequence[Story], tagged: Sequence[tuple[Collection[str], int]]
) -> list[list[int]]:
    """Groups of places in `stories`. The largest group comes first, and its largest story.

    `tagged` has each set of hashtags that posts carry, with the number of those posts.
    """
    owners = {tag.hashtag: at for at, story in enumerate(stories) for tag in story.hashtags}
    touched = [({owners[tag] for tag in tags if tag in owners}, posts) for tags, posts in tagged]

    def posts_of(*places: int) -> int:
        return sum(posts for theirs, posts in touched if theirs.issuperset(places))

    groups = {at: {at} for at in range(len(stories))}
    sizes = [posts_of(at) for at in groups]
    for one, other in combinations(range(len(stories)), 2):
        least = max(_FEWEST_SHARED, _LEAST_SHARED * min(sizes[one], sizes[other]))
        if posts_of(one, other) >= least:
            both = groups[one] | groups[other]
            groups.update(dict.fromkeys(both, both))
    distinct = [group for at, group in groups.items() if at == min(group)]
    distinct.sort(key=lambda group: -sum(stories[at].documents for at in group))
    return [sorted(group, key=lambda at: (-stories[at].documents, at)) for group in distinct]
