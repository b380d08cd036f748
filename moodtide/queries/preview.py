"""What a watch would hold if it were saved: how many documents, when, and some of them."""

from collections import defaultdict
from functools import partial

import msgspec

from moodtide.queries.caveats import coverage_warnings
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import Emotion, Moment
from schemas.matcher import places_in
from schemas.settings.watches import Kind, Watch
from streams.core.grid import Grain, Grid, Span
from streams.watches.documents import posts_at
from streams.watches.drafts import held_by, rule_of, selection_of
from streams.watches.selection import Selection
from streams.watches.whole_words import is_whole

EXAMPLES = 12


class Volume(msgspec.Struct):
    time: Moment
    documents: int


class Passage(msgspec.Struct):
    text: str
    matches: list[tuple[int, int]]  # in code points


class Example(msgspec.Struct):
    id: str
    posted_at: Moment | None
    kind: Kind
    emotion: Emotion | None
    url: str
    is_comment: bool
    title: Passage
    text: Passage
    quoted: Passage


class Preview(msgspec.Struct):
    documents: int
    is_exact: bool  # False where whole words were judged in a sample
    volumes: list[Volume]
    examples: list[Example]
    warnings: list[str]


def preview(
    results: Results, draft: Watch, span: Span | None, grain: Grain, picked: int | None = None
) -> Preview:
    """The examples are random: of the whole span, or of the bucket that has the `picked` time."""
    database, grid = results.generation.database, Grid(grain, results.zone)
    parent = selection_of(draft, ()).watch
    results.check(Selection(parent))  # a source may be one that is yet to be imported
    word_test = partial(is_whole, results.segmenter)
    held = held_by(database, draft, span, word_test)
    volumes: dict[int, float] = defaultdict(float)
    for start, documents in sorted(held.buckets.items()):
        if start:
            volumes[grid.start(grid.number(start))] += documents
    keys = held.examples
    if picked:
        start, end = (grid.start(grid.number(picked) + step) for step in (0, 1))
        keys = [key for key in keys if start <= key[0] < end]
    wanted = [one for one in rule_of(draft) if one.wanted]

    def passage(text: str) -> Passage:
        return Passage(text, places_in(text, wanted, word_test))

    examples = [
        Example(
            id=post["id"],
            posted_at=results.moment_if_any(post["posted_at"]),
            kind=post["kind"],
            emotion=post["emotion"],
            url=post["url"],
            is_comment=bool(post["parent_id"]),
            title=passage(post["title"]),
            text=passage(post["text"]),
            quoted=passage(post["quoted"]),
        )
        for post in posts_at(database, keys[:EXAMPLES])
    ]
    return Preview(
        documents=round(sum(held.buckets.values())),
        is_exact=held.is_exact,
        volumes=[Volume(results.moment(time), round(count)) for time, count in volumes.items()],
        examples=examples,
        warnings=coverage_warnings(results, Request(source=draft.sources), [parent], span),
    )
