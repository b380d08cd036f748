"""Node weights, and how tasks and `pages` partitions are shared out by them."""

from collections import deque
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)

WINDOW_SECONDS = 300
SLOT_SECONDS = 10  # the window slides in these steps
FLOOR = 0.1  # of an equal share
BACKLOG_SECONDS = 2  # how much work a node may hold
MAX_PENDING = 850


@dataclass
class _Slot:
    starts_at: float
    busy_seconds: float = 0
    completed: int = 0
    failed: int = 0


class ThroughputMeter:
    """A node's tasks completed per minute of having work, over a sliding window."""

    def __init__(self, now: float) -> None:
        self.pending = 0
        self._counted_until = now
        self._slots = deque([_Slot(now)])

    def give(self, now: float) -> None:
        self._advance(now)
        self.pending += 1

    def take_back(self, now: float) -> None:
        self._advance(now)
        self.pending -= 1

    def complete(self, now: float) -> None:
        self.take_back(now)
        self._slots[-1].completed += 1

    def fail(self, now: float) -> None:
        """The time counts and the task does not, so a quick error cannot raise the weight."""
        self.take_back(now)
        self._slots[-1].failed += 1

    def weight(self, now: float) -> float | None:
        """Returns tasks a minute, or None while the window holds no finished task."""
        self._advance(now)
        busy = sum(slot.busy_seconds for slot in self._slots)
        if not busy or not any(slot.completed or slot.failed for slot in self._slots):
            return None
        return 60 * sum(slot.completed for slot in self._slots) / busy

    @property
    def failing(self) -> bool:
        return sum(slot.failed - slot.completed for slot in self._slots) > 0

    def _advance(self, now: float) -> None:
        if self.pending:
            self._slots[-1].busy_seconds += max(0, now - self._counted_until)
        self._counted_until = now
        if now >= self._slots[-1].starts_at + SLOT_SECONDS:
            self._slots.append(_Slot(now))
        while self._slots[0].starts_at <= now - WINDOW_SECONDS:
            self._slots.popleft()


def shares(weights: Mapping[K, float | None]) -> dict[K, float]:
    """Fractions that sum to 1. A node not yet measured is taken to be an average one."""
    measured = [weight for weight in weights.values() if weight is not None]
    # Where all have only failed, an untried node is the best hope.
    average = sum(measured) / len(measured) if any(measured) else 1.0
    floored = {
        node: max(average if weight is None else weight, FLOOR * average)
        for node, weight in weights.items()
    }
    total = sum(floored.values())
    return {node: weight / total for node, weight in floored.items()}


def threshold(weight: float | None, concurrency: int, paced: bool = False) -> int:
    """Returns how many tasks a node may hold: never so few that it idles between them.

    Paced tasks have some room of their own, or an unpaced site's backlog would starve them.
    """
    room = min(concurrency, MAX_PENDING // 2)
    backlog = max(2 * concurrency, round((weight or 0) / 60 * BACKLOG_SECONDS))
    return min(backlog, MAX_PENDING - room) + (room if paced else 0)


def partition_shares(node_shares: Mapping[K, float], partitions: int) -> dict[K, dict[int, float]]:
    """Lays the nodes end to end along the partitions: how much of each one each node fills."""
    layout = {}
    start = 0.0
    for node, share in node_shares.items():
        end = start + share * partitions
        overlaps = {
            partition: min(end, partition + 1) - max(start, partition)
            for partition in range(int(start), min(partitions, int(end) + 1))
        }
        layout[node] = {partition: part for partition, part in overlaps.items() if part > 1e-9}
        start = end
    return layout


class WeightedRoundRobin(Generic[K]):
    """Smooth weighted round-robin, over weights that may differ from one pick to the next."""

    def __init__(self) -> None:
        self._credit: dict[K, float] = {}

    def pick(self, weights: Mapping[K, float]) -> K:
        total = sum(weights.values())
        for key, weight in weights.items():
            self._credit[key] = self._credit.get(key, 0) + weight / total
        chosen = max(weights, key=self._credit.__getitem__)
        self._credit[chosen] -= 1
        return chosen

    def forget(self, key: K) -> None:
        self._credit.pop(key, None)
