"""How long a window agent gathers notices before it recomputes."""

from dataclasses import dataclass

# These bound the memory of what waits.
MOST_NOTICES = 20_000
MOST_BYTES = 16 * 1024 * 1024
FIRST_QUIET_SECONDS = 0.1  # a small import ends with its first refresh, so that one comes soon
BACKLOG_RESTS = 10  # in a backlog, it waits this many times as long as the last refresh took


@dataclass(frozen=True)
class Pace:
    quiet_seconds: float  # refresh once no notice has come for this long,
    longest_seconds: float  # or the oldest has waited this long,
    backlog_seconds: float  # or this long in a backlog, whose next pages touch the same buckets


@dataclass
class Debounce:
    """The notices that have come since the last refresh."""

    pace: Pace
    last_refresh_seconds: float | None = None  # None before the first
    notices: int = 0
    size: int = 0
    first_at: float = 0
    last_at: float = 0

    def add(self, size: int, now: float) -> None:
        if not self.notices:
            self.first_at = now
        self.notices, self.size, self.last_at = self.notices + 1, self.size + size, now

    @property
    def is_full(self) -> bool:
        return self.notices >= MOST_NOTICES or self.size >= MOST_BYTES

    def is_due(self, now: float, more_coming: bool, backlog: bool) -> bool:
        if not self.notices:
            return False
        took = self.last_refresh_seconds
        quiet = FIRST_QUIET_SECONDS if took is None else self.pace.quiet_seconds
        if not more_coming and now - self.last_at >= quiet:
            return True
        least = self.pace.backlog_seconds
        # The bound is for a refresh that a frozen ClickHouse held up.
        rest = max(least, BACKLOG_RESTS * min(took or 0, least))
        return now - self.first_at >= (rest if backlog else self.pace.longest_seconds)
