"""SQL conditions for spans of time."""

from collections.abc import Iterator, Sequence

from streams.core.grid import Span

# Each span is a pair of comparisons that the primary key can use. A query has room for this many.
SPANS_A_QUERY = 200
# Planning a pair costs the engine a millisecond, more than reading past a gap this short.
_BRIDGED_SECONDS = 3600
FINE_BUCKET = "intDiv(toUInt32(posted_at), 300) * 300"  # the start of a 5-minute bucket


def during(column: str, span: Span) -> str:
    """Time 0 means undated, and lies in no span."""
    start, end = span
    return f"({column} >= {max(start, 1):d} AND {column} < {max(end, 1):d})"


def seconds_with(times: str, clue: str) -> str:
    """Keeps those of the `times` at which some copy meets a condition.

    Merging copies costs ten times what reading them does, and the engine merges before it filters
    by anything but the key.
    """
    seconds = f"posted_at IN (SELECT posted_at FROM copies WHERE {times} AND {clue})"
    return "true" if clue == "true" else seconds


def during_any(column: str, spans: Sequence[Span]) -> Iterator[str]:
    """Yields conditions that together cover the spans, one for each query."""
    for first in range(0, len(spans), SPANS_A_QUERY):
        exact = _joined(spans[first : first + SPANS_A_QUERY], 0)
        rough = _joined(exact, _BRIDGED_SECONDS)
        ranges = " OR ".join(during(column, span) for span in rough)
        if rough == exact:
            yield f"({ranges})"
        else:
            edges = [edge for span in exact for edge in span]
            starts = edges[::2]
            yield f"(({ranges}) AND has({starts}, roundDown(toInt64({column}), {edges})))"


def _joined(spans: Sequence[Span], gap: int) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + gap:
            joined[-1] = joined[-1][0], max(joined[-1][1], int(end))
        else:
            joined.append((int(start), int(end)))
    return joined
