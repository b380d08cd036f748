"""Groups the turning points of one watch into episodes, which are what a person is shown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from streams.core.grid import Grid
from streams.core.labels import EMOTIONS
from streams.emotion.series.buckets import REACH_FORWARD, Bucket, count_of, mean_of
from streams.emotion.series.turns import SIGN, Turn

NEAR = 3  # turning points this many buckets apart, or fewer, are chained
LONGEST_CHAIN = 24
LONGEST_ONSET = 12
LONGEST_FADING = 8

# An episode that reaches into a range depends on this many buckets to each side of the range:
# an echo, the chain that it joins, an echo on the far side, and a rival chain for that one.
EPISODE_REACH = 4 * (LONGEST_CHAIN + LONGEST_ONSET + LONGEST_FADING)


@dataclass(frozen=True)
class Episode:
    start: int  # the onset
    end: int  # where it has faded; not included
    time: int  # the start of the bucket of its leading turn
    turns: list[tuple[int, Turn]]  # each with its bucket's start, the leading one first
    confirmed: bool


@dataclass(frozen=True)
class _Swing:
    """A turn, in the bucket `number`, and the buckets over which its series was displaced."""

    turn: Turn
    number: int
    first: int
    last: int

    @property
    def is_rise(self) -> bool:
        return self.turn.series in EMOTIONS and self.turn.kind == "peak"

    @property
    def is_fall(self) -> bool:
        return self.turn.series in EMOTIONS and self.turn.kind == "trough"

    @property
    def may_echo(self) -> bool:
        """Shares add up to one, so one's rise lowers the others and moves polarity."""
        return self.is_fall or self.turn.series == "polarity"


def find_episodes(buckets: Sequence[Bucket], grid: Grid, head: int) -> list[Episode]:
    """Returns the episodes, oldest first. `head` is the time that the data has reached."""
    numbered = {grid.number(bucket.start): bucket for bucket in buckets}
    swings = [_swing(turn, n, numbered) for n, bucket in numbered.items() for turn in bucket.turns]
    episodes = [_episode(group, grid, head) for group in _with_echoes(list(_chains(swings)))]
    return sorted(episodes, key=lambda episode: episode.time)


def _swing(turn: Turn, number: int, buckets: Mapping[int, Bucket]) -> _Swing:
    """Finds a turn's edges in the raw buckets, since the moving average blurs them."""
    sign = SIGN[turn.kind]
    halfway = turn.value - sign * turn.prominence / 2

    def excess(bucket: Bucket | None) -> float:
        if turn.series == "volume":
            return sign * (bucket.documents - halfway) if bucket else -halfway
        if bucket and (mean := mean_of(bucket, turn.series)) is not None:
            return sign * (mean - halfway) * count_of(bucket, turn.series)
        return 0

    def edge(outwards: Iterable[int]) -> int:
        """Returns the bucket up to which the series is furthest past halfway, all told."""
        best, most, total = number, 0.0, 0.0
        for other in outwards:
            total += excess(buckets.get(other))
            if total > most:
                best, most = other, total
            elif abs(other - best) > NEAR:
                break  # what lies beyond such a lull is another event
        return best

    first = edge(range(number - 1, number - LONGEST_ONSET - 1, -1))
    return _Swing(turn, number, first, edge(range(number + 1, number + LONGEST_FADING + 1)))


def _chains(swings: Sequence[_Swing]) -> Iterator[list[_Swing]]:
    """A long chain is cut at fixed times, so that no episode depends on where reading began."""
    chains: list[list[_Swing]] = []
    for swing in swings:
        if not chains or swing.number - chains[-1][-1].number > NEAR:
            chains.append([])
        chains[-1].append(swing)
    for chain in chains:
        if chain[-1].number - chain[0].number < LONGEST_CHAIN:
            yield chain
        else:
            pieces = groupby(chain, lambda swing: swing.number // LONGEST_CHAIN)
            yield from (list(piece) for _, piece in pieces)


def _with_echoes(chains: Sequence[list[_Swing]]) -> list[list[_Swing]]:
    """On a plateau the extrema scatter. A chain of echoes alone joins the rise that it mirrors."""
    rises: dict[int, list[tuple[int, _Swing]]] = {}
    for place, chain in enumerate(chains):
        for swing in chain:
            if swing.is_rise:
                rises.setdefault(swing.number, []).append((place, swing))
    groups: dict[int, list[_Swing]] = {}
    for place, chain in enumerate(chains):
        causes = [
            (abs(number - echo.number), other)
            for echo in (chain if all(swing.may_echo for swing in chain) else ())
            for number in range(echo.first - LONGEST_FADING, echo.last + 1)
            for other, rise in rises.get(number, ())
            if rise.last >= echo.first
        ]
        groups.setdefault(min(causes)[1] if causes else place, []).extend(chain)
    return list(groups.values())


def _episode(swings: Sequence[_Swing], grid: Grid, head: int) -> Episode:
    ranked = sorted(swings, key=_rank)
    last = max(swing.last for swing in swings)
    open_until = max(last, *(swing.number + NEAR for swing in swings))
    return Episode(
        start=grid.start(min(swing.first for swing in swings)),
        end=grid.start(last + 1),
        time=grid.start(ranked[0].number),
        turns=[(grid.start(swing.number), swing.turn) for swing in ranked],
        confirmed=head > grid.start(open_until + REACH_FORWARD + 1),
    )


def _rank(swing: _Swing) -> tuple[bool, bool, float]:
    """The rise of a feeling says most about what happened, and a fall least."""
    feeling = swing.is_rise and swing.turn.series != "neutral"
    return not feeling, swing.is_fall, -swing.turn.significance
