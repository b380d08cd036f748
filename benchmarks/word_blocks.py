"""How far words that are counted in blocks agree with words that are counted straight from text."""

from collections.abc import Iterator, Sequence
from itertools import islice
from unittest.mock import patch

import numpy as np

from moodtide.queries.request import Request
from streams.core.grid import SECONDS, Span
from streams.hotwords import counter
from streams.hotwords.counter import Counter
from streams.hotwords.counts import Counted, Frequencies, History
from streams.hotwords.ranking import rising, top_words
from streams.hotwords.shelf import Shelf
from streams.hotwords.sql.batches import plan_batches, read_batches
from streams.hotwords.sql.buckets import scan_buckets
from streams.hotwords.sql.word_blocks import Wanted
from streams.hotwords.tally import tally
from streams.hotwords.tree import tree_of
from streams.hotwords.windows import background_days
from streams.store.generations import Generation
from streams.text.words import segmenter_for
from streams.watches.selection import Selection

LISTED = 100
FEWEST_POSTS = 10  # of a phrase that is looked for
CROWD_HOURS = 84  # are laid out as one crowded day
BROAD_PHRASE = "我"


def from_text(generation: Generation, selection: Selection, span: Span) -> Counted:
    """The oracle. It stores nothing, and counts a span in the fewest batches of equal size."""
    database, segmenter = generation.database, segmenter_for(generation.analysis.vocabulary)
    batches = read_batches(database, selection, plan_batches(database, selection, [span]))
    return Counted.sum(tally(texts, segmenter, False).counted(0) for _, texts in batches)


def agreements(generation: Generation, end: int) -> Iterator[str]:
    """`end` is that of the last day."""
    everything, zone, hour = Selection(), generation.analysis.zone, SECONDS["1h"]
    whole = Counter(generation, everything)

    day = end - SECONDS["1d"], end
    hours = [(start, start + hour) for start in range(*day, hour)]
    expected, past = (
        from_text(generation, everything, day),
        whole.history(background_days(day, zone)),
    )
    yield f"A day: {_beside(expected, whole.count(day), past, past)}"
    found = Counted.sum(whole.count_buckets(hours))
    yield f"Its hours, added up: {_beside(expected, found, past, past)}"
    found = Counted.sum(from_text(generation, everything, one) for one in hours)
    yield f"Its hours, each from its own text: {_beside(expected, found, past, past)}"

    crowd = end - CROWD_HOURS * hour, end
    root = tree_of(crowd, scan_buckets(generation.database, everything, [crowd]))
    (block,) = Shelf(generation).blocks([Wanted(everything, crowd[0], root)])
    expected, past = (
        from_text(generation, everything, crowd),
        whole.history(background_days(crowd, zone)),
    )
    yield f"A crowded day: {_beside(expected, block.counted, past, past)}"

    broad, days = Request(match=(BROAD_PHRASE,)).selection, (end - 3 * SECONDS["1d"], end)
    counts = []
    for most in (2**62, 0):
        with patch.object(counter, "MOST_COUNTED_BYTES", most):
            own = Counter(generation, broad)
            counts.append((own.count(days), own.history(background_days(days, zone)[-4:])))
    (expected, past), (found, picked_past) = counts
    yield f"A broad filter: {_beside(expected, found, past, picked_past)}"


def _beside(
    expected: Counted, found: Counted, past: Sequence[History], found_past: Sequence[History]
) -> str:
    def listed(counted: Counted, background: Sequence[History]) -> list[set[str]]:
        rankings = top_words(counted, background), rising(counted, "word", background)
        return [{hot.word for hot in islice(ranking, LISTED)} for ranking in rankings]

    ours, theirs = found.units["word"], expected.units["word"]
    phrases = theirs.phrases & (theirs.df >= FEWEST_POSTS)
    kept = 2 * Frequencies(ours.hashes, ours.df).of(theirs.hashes[phrases]) >= theirs.df[phrases]
    lists = listed(expected, past)
    top, risen = map(len, map(set.intersection, lists, listed(found, found_past)))
    best = np.array([term in lists[0] for term in theirs.terms])
    voices = Frequencies(ours.hashes, ours.voices).of(theirs.hashes[best]).sum()
    return (
        f"{found.documents:,} documents; {kept.sum()} of {len(kept)} phrases keep half their "
        f"posts; {top} top and {risen} rising words of {LISTED} are the same; "
        f"the top words have {voices / theirs.voices[best].sum():.1%} of their voices"
    )
