"""The crawler nodes that are alive, and whose turn it is."""

from dataclasses import dataclass, field

from producers.scheduler.weights import (
    ThroughputMeter,
    WeightedRoundRobin,
    partition_shares,
    shares,
    threshold,
)
from schemas.messages.crawl import Heartbeat, Outcome
from schemas.messages.health import NodeHealth

START_SECONDS = 5  # a node starts a task within this time, or never
FRESH_SECONDS = 4  # a node that has been quiet for longer is given nothing
# A node is then taken for dead. Even if it is not, it can no longer start what it was given.
SILENCE_SECONDS = FRESH_SECONDS + START_SECONDS + 1
MAX_LEAD = 8  # in pages, of one partition over another


@dataclass(eq=False)
class Node:
    heartbeat: Heartbeat
    heard_at: float
    meter: ThroughputMeter
    partitions: WeightedRoundRobin[int] = field(default_factory=WeightedRoundRobin)
    completed: int = 0
    failed: int = 0

    @property
    def id(self) -> str:
        return self.heartbeat.node

    def start_by(self, now: float) -> float:
        """Returns a task's deadline on the node's clock. The heartbeat's delay makes it early."""
        return self.heartbeat.clock + now - self.heard_at + START_SECONDS

    def count(self, outcome: Outcome, now: float) -> None:
        if outcome in (Outcome.FETCHED, Outcome.UNCHANGED):
            self.completed += 1
            self.meter.complete(now)
        elif outcome in (Outcome.RETURNED, Outcome.MOVED):
            self.meter.take_back(now)
        else:
            self.failed += 1
            self.meter.fail(now)

    def has_missed(self, lease: int, start_by: float) -> bool:
        """Whether a task never reached it, as when a scheduler dies between leasing and sending."""
        return self.heartbeat.clock > start_by and lease not in self.heartbeat.holding


class Roster:
    def __init__(self, partitions: int) -> None:
        self.nodes: dict[str, Node] = {}
        self._fills = [0] * partitions  # pages sent the way of each
        self._turns = WeightedRoundRobin[str]()

    def hear(self, heartbeat: Heartbeat, at: float) -> Node:
        if node := self.nodes.get(heartbeat.node):
            node.heartbeat, node.heard_at = heartbeat, at
        else:
            self.nodes[heartbeat.node] = Node(heartbeat, at, ThroughputMeter(at))
        return self.nodes[heartbeat.node]

    def remove(self, node_id: str) -> None:
        self._turns.forget(node_id)
        self.nodes.pop(node_id, None)

    def silent(self, now: float) -> list[Node]:
        return [node for node in self.nodes.values() if now - node.heard_at > SILENCE_SECONDS]

    def choose(self, now: float, paced: bool) -> Node | None:
        """Picks a node by weight, among those with room."""
        weights = self._weights(now)
        fresh = [node for node in self.nodes.values() if now - node.heard_at <= FRESH_SECONDS]
        with_room = [
            node
            for node in fresh
            if node.meter.pending < threshold(weights[node.id], node.heartbeat.concurrency, paced)
        ]
        # A node that fails at once always has room, and must not get all that the rest cannot take.
        sound = [node for node in fresh if not node.meter.failing] or fresh
        if not any(node in sound for node in with_room):
            return None
        fractions = shares(weights)
        return self.nodes[self._turns.pick({node.id: fractions[node.id] for node in with_room})]

    def next_partition(self, node: Node, now: float) -> int:
        """Picks one of the node's partitions, or the emptiest if that one has run ahead."""
        layout = partition_shares(shares(self._weights(now)), len(self._fills))
        chosen = node.partitions.pick(layout[node.id])
        if self._fills[chosen] >= min(self._fills) + MAX_LEAD:
            chosen = self._fills.index(min(self._fills))
        self._fills[chosen] += 1
        return chosen

    def health(self, now: float) -> list[NodeHealth]:
        weights = self._weights(now)
        fractions = shares(weights)
        return [
            NodeHealth(
                name=node.heartbeat.name,
                weight=round(weights[node.id] or 0, 1),
                share=round(fractions[node.id], 4),
                pending=node.meter.pending,
                completed=node.completed,
                failed=node.failed,
            )
            for node in sorted(self.nodes.values(), key=lambda node: node.heartbeat.name)
        ]

    def _weights(self, now: float) -> dict[str, float | None]:
        return {node.id: node.meter.weight(now) for node in self.nodes.values()}
