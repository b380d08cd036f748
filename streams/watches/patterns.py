"""SQL that looks for phrases in the folded texts, and for words in the segmented ones."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from schemas.matcher import Condition
from streams.core.grid import Span
from streams.store.spans import during, seconds_with

FOLDED_TEXT = "tupleElement(folded, 'text')"  # as the index `bigrams` names it
_PROSE = f"if(empty(tupleElement(folded, 'prose')), {FOLDED_TEXT}, tupleElement(folded, 'prose'))"
_NEEDLES_A_CALL = 255  # the most that `multiSearchAny` takes
_MOST_CHARACTERS = 60_000  # of a query's 256 KB. So many clues would pass over few rows anyway


def has_clue(clues: Collection[str] | None) -> str:
    """The index serves this: it passes over each 1,024 rows that lack a bigram of every clue."""
    if clues is None or "" in clues:
        return "true"
    needles = list(map(_literal, clues))
    if sum(map(len, needles)) > _MOST_CHARACTERS:
        return "true"
    calls = (
        f"multiSearchAny({FOLDED_TEXT}, [{', '.join(needles[first : first + _NEEDLES_A_CALL])}])"
        for first in range(0, len(needles), _NEEDLES_A_CALL)
    )
    return f"({' OR '.join(calls) or 'false'})"


def holds(condition: Condition) -> str:
    """As `Condition.holds`, by the same patterns. It knows nothing of whole words."""
    matches = (
        f"match({text}, {_literal(pattern)})"
        for text, in_addresses in ((_PROSE, False), (FOLDED_TEXT, True))
        if (pattern := condition.pattern(in_addresses))
    )
    found = f"({has_clue(condition.clues)} AND ({' OR '.join(matches)}))"
    return found if condition.wanted else f"NOT {found}"


def under_match(phrases: Sequence[Condition]) -> str:
    """Holds for the comments of the posts that meet every condition.

    Where no comment is stored it is a constant, so that the index still serves what stands beside.
    """
    posts = f"SELECT id FROM commented WHERE {' AND '.join(map(holds, phrases))}"
    return f"((SELECT count() FROM threads) > 0 AND root_id IN ({posts}))"


def matches(phrases: Sequence[Condition]) -> list[str]:
    """As `Matcher` and `ThreadMatcher` together, for the lists of one watch."""
    unwanted = [holds(one) for one in phrases if not one.wanted]
    if wanted := " AND ".join(holds(one) for one in phrases if one.wanted):
        return [f"({wanted} OR {under_match(phrases)})", *unwanted]
    return unwanted


def _literal(text: str) -> str:
    """In hexadecimal, which no text can break out of."""
    return f"x'{text.encode().hex()}'"


class Pattern(NamedTuple):
    """A match has each of the `traces`, which are far quicker to look for."""

    regex: str  # for ClickHouse's `match`
    traces: tuple[str, ...] = ()
    within: Span | None = None  # where known, all that it will be looked for in

    def in_words(self) -> str:
        """SQL for the documents whose segmented title or body matches."""
        matches = self.condition(("title_cut", "body_cut"))
        if not self.within:
            return matches
        copy = self.condition(("tupleElement(terms, 'title')", "tupleElement(terms, 'body')"))
        return f"({seconds_with(during('posted_at', self.within), copy)} AND {matches})"

    def condition(self, columns: Sequence[str]) -> str:
        """SQL that holds where any of the columns matches."""

        def test(column: str) -> str:
            traces = (f"position({column}, {_literal(trace)}) > 0" for trace in self.traces)
            return " AND ".join([*traces, f"match({column}, {_literal(self.regex)})"])

        return f"({' OR '.join(map(test, columns))})"
