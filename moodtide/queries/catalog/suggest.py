"""Suggest words to keep out of a watch, and words to add to it.

It takes a saved watch, or the phrases of an unsaved one. With no range, it reads the last week
of data. `documents` are those that the word would take out, or bring in, by their own text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta

from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.errors import InputError
from schemas.matcher import Condition, conditions
from schemas.settings.watches import ALL
from streams.core.grid import SECONDS, Span
from streams.watches.selection import Selection
from streams.watches.suggestions.proposing import LEAST_LOYALTY, MOST_PROPOSED, Reason, proposals
from streams.watches.suggestions.sample import Sample
from streams.watches.suggestions.sql import background_of, count_holders, sample_of
from streams.watches.whole_words import is_whole

_USUAL_SECONDS = 7 * SECONDS["1d"]
_FEWEST_GAINED = 2


class SuggestRequest(Request, frozen=True, kw_only=True):
    whole_words: Annotated[
        bool, Meta(description="Leave out what a watch with `whole_words` would drop anyway.")
    ] = False


class SuggestionRow(Row, frozen=True, kw_only=True):
    word: str
    to: Literal["none", "any"]  # the watch's list that it would join
    reason: Reason
    documents: int
    example: str


@query(SuggestRequest, SuggestionRow, without=("every", "event"))
def suggest(results: Results, request: SuggestRequest) -> Answer[SuggestionRow]:
    def notes(rows: Sequence[SuggestionRow]) -> Iterator[str]:
        if not rows:
            yield "No word stands out. A longer range may have more to go by."

    end = request.end or results.head()
    span = request.start or max(0, end - _USUAL_SECONDS), end
    found = _suggestions(results, request, span)
    rows = sorted(found, key=lambda row: (row.to == "any", -row.documents))
    return Answer(SuggestionRow, rows[: request.limit], span=span, notes=notes)


def _suggestions(results: Results, request: SuggestRequest, span: Span) -> Iterator[SuggestionRow]:
    database, selection = results.generation.database, request.selection
    rule, wider = _opened(results, request)
    wanted = [one for one in rule if one.wanted]
    matches, documents = sample_of(database, selection, span)
    if request.whole_words:
        word_test = partial(is_whole, results.segmenter)
        strict = [replace(one, whole_words=True) for one in wanted]
        matches = [m for m in matches if all(one.holds(m.folded, word_test) for one in strict)]
    sample = Sample(matches, documents, results.segmenter)
    proposed = proposals(sample, wanted, background_of(database, sample.terms, span))
    found = {
        spelt[0]: (reason, spelt[1])
        for reason, words in proposed.items()
        for spelt in filter(None, map(sample.as_written, words))
    }
    counts = count_holders(database, list(found), wider or selection, selection, span)
    taken = Counter[Reason]()
    for (word, (reason, example)), (held, gained) in zip(found.items(), counts, strict=True):
        row = partial(SuggestionRow, word=word, reason=reason, example=example)
        if reason in ("longer", "apart"):
            yield row(to="none", documents=held)
        elif gained >= _FEWEST_GAINED and held >= LEAST_LOYALTY * (held + gained):
            taken[reason] += 1
            if taken[reason] <= MOST_PROPOSED[reason]:
                yield row(to="any", documents=gained)


def _opened(results: Results, request: Request) -> tuple[Sequence[Condition], Selection | None]:
    """The watch's conditions, and what it would select without its list `any`, if it has one."""
    selection = request.selection
    if rule := selection.phrases:
        return rule, replace(selection, phrases=rule[1:]) if request.match else None
    saved = {watch.name: watch for watch in results.generation.analysis.watches}
    if not (watch := saved.get(request.watch)):
        raise InputError("Say which watch to suggest words for, or give a phrase to match.")
    own = conditions(watch.any, watch.all, watch.none)
    wider = replace(
        selection,
        watch=watch.parent.name if watch.parent else ALL,
        kind=request.kind or watch.kind,
        sources=request.source or watch.sources,
        phrases=tuple(own[1:]),
    )
    return own, wider if watch.any else None
