"""The stretches that Weibo will not show, recorded as few gaps."""

from producers.scheduler.progress import Poll

Stretch = tuple[int, int]


class Losses:
    """A busy source loses a little in every list and poll, so stretches that touch are joined."""

    def __init__(self, poll: Poll, latest: dict[str, Stretch]) -> None:
        self._poll = poll
        self._latest = latest  # by reason

    def record(self, start: int, end: int, reason: str, now: float) -> None:
        before = self._latest.get(reason)
        if before and before[0] <= start <= before[1]:
            start, end = before[0], max(before[1], end)
        self._latest[reason] = start, end
        self._poll.record_gap(start, end, reason, now)
