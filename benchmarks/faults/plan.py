"""Which faults strike, in what order and for how long. The seed decides all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from random import Random

WORKERS = ("worker-1", "worker-2")
NODES = ("node-1", "node-2")
SERVERS = ("kafka", "clickhouse")
EXTRA_WORKER = "worker-3"
BAD_PAGES = ("malformed", "oversized", "unknown-version")
BROKERS = ("kafka-1", "kafka-2", "kafka-3")
ALL_BROKERS = "all brokers"
# Whichever broker holds that place when the fault strikes.
LEADERS = ("controller", "coordinator", "pages leader", "notices leader", "reports leader")

Deck = Sequence[tuple[str, Sequence[str], tuple[float, float]]]  # kind, targets, range of seconds

_EVERYONE = (*WORKERS, *NODES, "scheduler", *SERVERS)
# A group and the scheduler give up on a role after 10.
DECK: Deck = (
    ("kill", _EVERYONE, (0, 4)),
    ("restart", _EVERYONE, (0, 2)),
    ("freeze", _EVERYONE, (1, 6)),
    ("long freeze", _EVERYONE, (13, 22)),
    ("add", [EXTRA_WORKER], (8, 20)),
    ("remove", WORKERS[1:], (8, 20)),
    ("fill", SERVERS, (6, 12)),
    ("inject", BAD_PAGES, (0, 0)),
)
DECK_SIZE = sum(len(targets) for _, targets, _ in DECK)
# The others give up on a broker after 3 seconds, or about 6 if it was the controller.
CLUSTER_DECK: Deck = (
    ("kill", LEADERS[:4], (5, 8)),
    ("restart", ["pages leader"], (0, 2)),
    ("freeze", ["pages leader"], (6, 10)),
    ("isolate", ["controller", "pages leader", "reports leader"], (7, 12)),
    ("cut from brokers", [*LEADERS[:4], ALL_BROKERS], (7, 12)),
    ("cut from clients", ["coordinator", "pages leader"], (11, 14)),
    ("isolate", [*WORKERS, *NODES, "scheduler"], (6, 22)),
    ("cut from brokers", [*WORKERS, *NODES], (13, 22)),
)


@dataclass(frozen=True)
class Fault:
    kind: str
    target: str
    seconds: float = 0  # how long it lasts
    lead: float = 0  # from the posting of new data to the fault; earlier faults may still last

    @property
    def lane(self) -> str:
        """The brokers share one, since no leader can be elected while two of them are away."""
        return ALL_BROKERS if self.target in LEADERS else self.target


def seeded_plan(seed: int, faults: int, deck: Deck = DECK, longest_lead: float = 7) -> list[Fault]:
    """Dealt from shuffled decks, each of which holds every kind of fault for every target."""
    random = Random(seed)

    def between(least: float, most: float) -> float:
        return round(random.uniform(least, most), 1)

    def shuffled() -> list[Fault]:
        cards = [
            Fault(kind, target, between(*seconds), between(1, longest_lead))
            for kind, targets, seconds in deck
            for target in targets
        ]
        return random.sample(cards, len(cards))

    return list(islice(chain.from_iterable(shuffled() for _ in count()), faults))
