"""Decides whether collection has stopped, and when missing data could pass for calm."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from moodtide.alerts.triggers import Mark, Stoppage, Trigger
from schemas.messages.crawl import Outcome
from schemas.messages.health import CrawlHealth, Gap, SourceHealth
from streams.core.grid import Span
from streams.events.onsets import HOUR

_DAY, _WEEK = 24, 168
HISTORY_SECONDS = 15 * _DAY * HOUR  # a week of silence, and the week that it is judged by
# The scheduler reports twice a minute. After a start, the crawl has this long to catch up.
PATIENCE_SECONDS = 600
_RESUMED_SECONDS = 900  # a paused source is tried again now and then, and that is no recovery
_TIMES_THE_LONGEST = 3
_FEWEST_SILENCES = 10  # to know how long they get
_PAUSES = {*Outcome, "not permitted", "forbidden by robots.txt"}  # other gaps may be open too


class Silence(NamedTuple):
    last_heard: int  # in hours since 1970, as are all of these
    heard_again: int | None
    length: int
    missed: int  # of its hours, those in which the source usually has documents


@dataclass(frozen=True)
class Coverage:
    now: int
    awake_since: int  # when the evaluator started, or its machine woke
    crawled: Collection[str]  # the sources of the settings that are fetched
    health: CrawlHealth | None
    activity: Mapping[str, Sequence[int]]  # by source, imports too: its hours with documents
    fed: Collection[str] = ()  # the folders and inboxes, which are as live as a crawl

    def stoppages(self, quiet_hours: int) -> Iterator[Trigger]:
        has_had_time = self.now - self.awake_since >= PATIENCE_SECONDS
        for name in sorted(self.fed) if has_had_time else ():
            if since := self._quiet_since(name, quiet_hours):
                yield self._trigger(Stoppage(name, "quiet"), since)
        if not (self.crawled and self.health):
            return
        if self._is_stale:
            if has_had_time:
                yield self._trigger(Stoppage("", "stopped"), int(self.health.at))
            return
        for source in (one for one in self.health.sources if one.name in self.crawled):
            if source.state == "paused":
                yield self._pause(source)
            elif has_had_time and (since := self._quiet_since(source.name, quiet_hours)):
                yield self._trigger(Stoppage(source.name, "quiet", advice=source.advice), since)

    def gaps(self, sources: Collection[str] | None, span: Span) -> list[Gap]:
        """Those that the crawl recorded. `sources` is None for all."""
        return [
            gap
            for gap in (self.health.gaps if self.health else ())
            if (sources is None or gap.source in sources)
            and _overlap((gap.starts_at, gap.ends_at or self.now), span)
        ]

    def is_whole(self, sources: Collection[str] | None, span: Span) -> bool:
        """Whether nothing suggests that documents are missing."""
        if self.crawled and self.health and self._is_stale and self.health.at < span[1]:
            return False
        return not self.gaps(sources, span) and not any(
            _overlap(doubt, span)
            for source, doubts in self._doubts.items()
            if sources is None or source in sources
            for doubt in doubts
        )

    def imported_until(self, sources: Collection[str] | None) -> int:
        """The end of the last hour that has documents which no source of the settings brought."""
        files = (one for one in sources or self.activity if not self._is_live(one))
        return max(
            ((hour + 1) * HOUR for s in files for hour in self.activity.get(s, ())), default=0
        )

    def _is_live(self, source: str) -> bool:
        return source in self.crawled or source in self.fed

    @property
    def _is_stale(self) -> bool:
        return bool(self.health and self.now - self.health.at > PATIENCE_SECONDS)

    @cached_property
    def _silences(self) -> dict[str, list[Silence]]:
        return {s: list(_silences(hours, self.now // HOUR)) for s, hours in self.activity.items()}

    @cached_property
    def _doubts(self) -> dict[str, list[Span]]:
        """A source may have stopped at any time in the last hour that it was heard."""
        return {
            source: [
                (one.last_heard * HOUR, self._end_of_doubt(source, one))
                for one in silences
                if one.missed >= (2 if one.heard_again else 1)
                or one.last_heard < self.activity[source][0] + _DAY  # nothing is usual yet
            ]
            for source, silences in self._silences.items()
        }

    def _end_of_doubt(self, source: str, silence: Silence) -> int:
        if silence.heard_again:
            return (silence.heard_again + 1) * HOUR
        if self._is_live(source):
            return self.now
        # An import has ended, or a source was removed. After a day, life without it is the rule.
        return min(self.now, (silence.last_heard + 1 + _DAY) * HOUR)

    def _quiet_since(self, source: str, quiet_hours: int) -> int | None:
        """A source with no daily rhythm is judged by its earlier silences."""
        if not self._silences.get(source):
            return None
        *earlier, latest = self._silences[source]
        if latest.heard_again:
            return None
        is_longest = len(earlier) >= _FEWEST_SILENCES and latest.length >= max(
            quiet_hours, *(_TIMES_THE_LONGEST * one.length for one in earlier)
        )
        return (
            (latest.last_heard + 1) * HOUR if is_longest or latest.missed >= quiet_hours else None
        )

    def _pause(self, source: SourceHealth) -> Trigger:
        gaps = [gap for gap in self.gaps([source.name], (0, self.now + 1)) if not gap.ends_at]
        gap = max(gaps, key=lambda gap: (gap.reason in _PAUSES, gap.starts_at), default=None)
        stoppage = Stoppage(source.name, "paused", gap.reason if gap else "", source.advice)
        return self._trigger(stoppage, source.last_page_at or (gap.starts_at if gap else self.now))

    def _trigger(self, stoppage: Stoppage, since: int) -> Trigger:
        topic = f"source {stoppage.source}"
        mark = Mark(topic=topic, start=min(since, self.now), end=self.now, slack=_RESUMED_SECONDS)
        return Trigger(kind="source", mark=mark, stoppage=stoppage)


def _silences(active: Sequence[int], present: int) -> Iterator[Silence]:
    heard = set(active)

    def is_usual(hour: int) -> bool:
        """On most days before, and a week before, since newsrooms rest at the weekend."""
        days = [
            ago in heard for ago in range(hour - _DAY, hour - _WEEK - 1, -_DAY) if ago >= active[0]
        ]
        return 2 * sum(days) > len(days) and (len(days) < 7 or days[-1])

    for last, following in pairwise([*active, None]):
        if last and (empty := range(last + 1, following or present)):
            yield Silence(last, following, len(empty), sum(map(is_usual, empty)))


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
