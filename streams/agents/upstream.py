"""How the group that feeds a window agent is getting on, in whichever processes it runs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from schemas.messages.lag import Lag
from schemas.messages.topics import Subscription

LOOK_SECONDS = 0.5  # while notices wait, or twice that in a backlog
BEHIND_SECONDS = 3  # messages that have waited this long in the log are a backlog
# Then it has no worker, or a stuck one, and what it has sent so far should not wait for the rest.
STALLED_SECONDS = 30


@dataclass
class Upstream:
    subscription: Subscription
    working: bool = False  # more notices are coming
    behind: bool = False  # and they will be for a while
    _looked_at: float = -math.inf
    _committed: Mapping[int, int] | None = None
    _moved_at: float = 0
    # The log's ends that the group has yet to reach, each with when it was first seen.
    _ends: list[tuple[float, Mapping[int, int]]] = field(default_factory=list)

    def is_stale(self, now: float) -> bool:
        return now - self._looked_at >= LOOK_SECONDS * (2 if self.behind else 1)

    def note(self, lag: Lag, now: float) -> None:
        if lag.committed != self._committed or not lag.messages:
            self._committed, self._moved_at = lag.committed, now
        self._ends = [(at, ends) for at, ends in self._ends if Lag(lag.committed, ends).messages]
        if lag.messages and (not self._ends or self._ends[-1][1] != lag.ends):
            self._ends.append((now, lag.ends))
        self._looked_at = now
        self.working = bool(lag.messages) and now - self._moved_at < STALLED_SECONDS
        self.behind = self.working and now - self._ends[0][0] >= BEHIND_SECONDS
