"""How far a consumer group is behind its topic."""

from collections.abc import Mapping
from typing import NamedTuple


class Lag(NamedTuple):
    """Offsets by partition."""

    committed: Mapping[int, int]  # where the group would resume
    ends: Mapping[int, int]

    @property
    def partitions(self) -> set[int]:
        """Those that have messages waiting."""
        return {number for number, end in self.ends.items() if end > self.committed.get(number, 0)}

    @property
    def messages(self) -> int:
        return sum(self.ends[number] - self.committed.get(number, 0) for number in self.partitions)
