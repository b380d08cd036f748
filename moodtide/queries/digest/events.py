"""Reads what happened: the range's largest events, each with a post that tells it."""

import collections
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, combinations

from moodtide.queries.digest.counting import moods_of
from moodtide.queries.digest.periods import Frame
from moodtide.queries.digest.quoting import MOST_HASHTAGS, Quoter
from moodtide.queries.digest.rows import Event
from streams.core.grid import Grid, Span
from streams.events.stories import Stories, stories_of
from streams.events.story_facts import Story
from streams.hotwords.counter import Counter
from streams.hotwords.counts import History
from streams.hotwords.sql.hashtags import hashtag_sets
from streams.store.clickhouse import Database, in_parameters
from streams.store.generations import Generation
from streams.watches.coverage import earliest
from streams.watches.selection import Selection

_FEWEST_OF_AN_EVENT = 5
_SAMPLE = 1000  # of an event's documents, for its mood and its account
_STORIES_WEIGHED = 20  # of those that rose most, the largest are told
_THINNEST_BACKGROUND = 5000  # voices of words, which some 200 posts have
_MOST_EVENTS = 3
_LESSER_EVENT = 0.1  # of the largest one's documents: a smaller one is left to the details
_FEWEST_AT_A_PEAK = 5
_FEWEST_SHARED = 3
_LEAST_SHARED = 0.1  # of the posts under the smaller story's hashtags


class _Counter(Counter):
    """A few earlier posts say nothing of what is usual, so `stand_in` takes their place."""

    stand_in: Counter | None = None
    is_thin = False

    def history(self, days: range) -> list[History]:
        own = super().history(days)
        self.is_thin = sum(day.voices["word"].total for day in own) < _THINNEST_BACKGROUND
        if not self.is_thin:
            return own
        return self.stand_in.history(days) if self.stand_in else []


def find_stories(generation: Generation, selection: Selection, span: Span) -> Stories:
    """For a watch that slept until its event, they are told apart by their words' rarity.

    Where one event fills the watch, none of its words is rare, but they rise against all documents.
    That comes second, since the watch's own words rise too, and can tie two events into one.
    """
    counter = _Counter(generation, selection)
    found = stories_of(counter, span, _STORIES_WEIGHED)
    untold = found.documents - sum(map(len, found.ids))
    if not counter.is_thin or untold < max(_FEWEST_OF_AN_EVENT, found.documents / 2):
        return found
    counter.stand_in = Counter(generation, Selection())
    again = stories_of(counter, span, _STORIES_WEIGHED)
    return max(found, again, key=lambda stories: sum(map(len, stories.ids)))


def events_of(
    database: Database,
    selection: Selection,
    frame: Frame,
    found: Stories,
    quoter: Quoter,
    limit: int,
) -> list[Event]:
    """The largest first."""
    if not found.stories:
        return []
    hashtags = [tag.hashtag for story in found.stories for tag in story.hashtags]
    tagged = hashtag_sets(database, selection, found.span, hashtags, MOST_HASHTAGS)
    hours = Grid("1h", frame.grid.zone)

    def event(stories: Sequence[Story], ids: Sequence[str]) -> Event:
        keys = [
            key
            for some in in_parameters(ids)
            for key in earliest(database, selection, frame.span, len(some), some)
        ]
        busiest = peak_of(collections.Counter(hours.start(hours.number(t)) for t, _ in keys))
        sample = next(in_parameters(ids[:: -(-len(ids) // _SAMPLE)]))
        tags = sorted(chain(*(story.hashtags for story in stories)), key=lambda t: -t.documents)
        words = list(dict.fromkeys(chain(*(story.words for story in stories))))
        account = quoter.account(selection, words, sample)
        firsts = [story.first.posted_at for story in stories]
        return Event(
            hashtags=list(dict.fromkeys(tag.hashtag for tag in tags)),
            words=words,
            documents=len(ids),
            first_at=min([*firsts, account.posted_at] if account else firsts),
            peak_at=busiest[0] if busiest else None,
            people=moods_of(database, selection, frame.span, sample)[0],
            account=account,
        )

    groups = (
        ([found.stories[at] for at in group], [id_ for at in group for id_ in found.ids[at]])
        for group in joined(found.stories, tagged)[:limit]
    )
    return [event(stories, ids) for stories, ids in groups if len(ids) >= _FEWEST_OF_AN_EVENT]


def main_events(events: Sequence[Event]) -> list[Event]:
    """`events` come the largest first."""
    return [
        event
        for event in events[:_MOST_EVENTS]
        if event.documents >= _LESSER_EVENT * events[0].documents
    ]


def peak_of(counts: Mapping[int, int]) -> tuple[int, int] | None:
    """The busiest bucket and its documents. Of equals, the earliest."""
    start = min(counts, key=lambda start: (-counts[start], start), default=0)
    return (start, counts[start]) if counts.get(start, 0) >= _FEWEST_AT_A_PEAK else None


def joined(
    stories: Sequence[Story], tagged: Sequence[tuple[Collection[str], int]]
) -> list[list[int]]:
    """Groups of places in `stories`. The largest group comes first, and its largest story.

    In a narrow watch each hashtag of a scandal makes a story of its own, and a reader needs one.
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
