"""Which documents a query is about, as a value and as SQL."""

import re
from dataclasses import dataclass
from typing import Literal

from schemas.matcher import Condition
from schemas.settings.watches import ALL, Kind
from streams.core.grid import Span
from streams.store.spans import during, seconds_with
from streams.watches.patterns import Pattern, holds, matches
from streams.watches.regions import in_regions

Level = Literal["posts", "comments"]  # an article is a post

EVERY_KIND = "all"
# An id begins with the day of detection, and an event lasts two weeks at most.
_OF_AN_EVENT = """
    WITH toInt64(toDateTime(toDateOrZero(left({event:String}, 8)), 'UTC')) AS detected
    SELECT arrayJoin(keys).2 FROM event_days FINAL
    ARRAY JOIN parts.event AS name, parts.documents AS keys
    WHERE watch = {watch:String} AND name = {event:String}
        AND day BETWEEN greatest(detected - 86400, 0) AND detected + 15 * 86400
"""


@dataclass(frozen=True)
class Selection:
    watch: str = ALL
    kind: Kind | None = None
    sources: tuple[str, ...] = ()
    platforms: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()  # by the names that `region_named` gives
    word: Pattern | None = None  # from `streams.hotwords.word_history.pattern_of`
    emotion: str = ""  # the one that a document is labelled with
    phrases: tuple[Condition, ...] = ()  # of a watch that is not saved
    search: tuple[Condition, ...] = ()  # for a document's own text, whatever its post says
    level: Level | None = None
    event: str = ""  # the id of a stored one

    @property
    def topic(self) -> "Selection":
        """Its watch, saved or not, without the filters. That is whose past it is compared with."""
        return Selection(self.watch, phrases=self.phrases)

    @property
    def condition(self) -> str:
        """SQL for the views `merged` and `documents`. It goes with `parameters`."""
        parts = ["true" if self.watch == ALL else "has(watches, {watch:String})"]
        if self.kind:
            parts.append("kind = {kind:String}")
        if self.sources:
            parts.append("hasAny(sources, {sources:Array(String)})")
        if self.platforms:
            parts.append("platform IN {platforms:Array(String)}")
        if self.regions:
            parts.append(in_regions(self.regions))
        if self.level:
            parts.append("empty(parent_id)" if self.level == "posts" else "notEmpty(parent_id)")
        parts += [*matches(self.phrases), *map(holds, self.search)]
        if self.word:
            parts.append(self.word.in_words())
        if self.emotion:
            parts.append("emotion = {emotion:String}")
        if self.event:
            parts.append(f"id IN ({_OF_AN_EVENT})")
        return " AND ".join(parts)

    @property
    def clue(self) -> str:
        """SQL that holds for one copy of each of its watch's documents."""
        return "true" if self.watch == ALL else "has(ever_matched, {watch:String})"

    def at(self, times: str, *ids: str) -> str:
        """Its `condition`, with some on `posted_at` and `id`. Few others are then merged."""
        clue = "true" if self.event else self.clue  # an event's ids are part of the key already
        seconds = seconds_with(times, " AND ".join([clue, *ids]))
        return " AND ".join([times, *ids, seconds, self.condition])

    def numbered(self, number: int) -> tuple[str, dict[str, object]]:
        """Its condition and parameters under other names, for a query of several selections."""
        condition = renamed(self.condition, number)
        return condition, {f"{name}{number:d}": value for name, value in self.parameters.items()}

    def merged_during(self, span: Span) -> str:
        """What follows FROM in a query of its documents in the span."""
        return f"merged WHERE present AND {self.at(during('posted_at', span))}"

    @property
    def parameters(self) -> dict[str, object]:
        return {
            "watch": self.watch,
            "kind": self.kind or EVERY_KIND,
            "sources": list(self.sources),
            "platforms": list(self.platforms),
            "emotion": self.emotion,
            "event": self.event,
        }


def renamed(sql: str, number: int) -> str:
    """With the names that `Selection.numbered` gives its parameters."""
    return re.sub(r"\{(\w+):", rf"{{\g<1>{number:d}:", sql)
