"""Puts each side of a comparison into a paragraph that can be read aloud."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from moodtide.queries.sides.rows import DifferenceRow, SideRow
from moodtide.wording import Wording
from streams.core.grid import SECONDS
from streams.emotion.series.estimator import BAND

_NOTABLY_SHARED = 0.1  # of its scored documents


@dataclass(frozen=True)
class Telling:
    say: Wording
    rows: Sequence[SideRow]
    of_periods: bool
    names: Mapping[str, str]  # of the sides that have another in this language

    def paragraph(self, row: SideRow) -> str:
        return self.say.sentences(
            self._volume(row),
            *([*self._feeling(row), self._words(row), *self._leads(row)] if row.documents else []),
            self._no_lead() if row is self.rows[-1] else "",
        )

    def _name(self, side: str) -> str:
        if self.of_periods:
            return self.say.span(_span(self._row(side)))
        return self.say("marks.quoted", text=self.names.get(side, side))

    def _row(self, side: str) -> SideRow:
        return next(row for row in self.rows if row.side == side)

    def _volume(self, row: SideRow) -> str:
        say, name = self.say, self._name(row.side)
        if not row.documents:
            return say("compared.none", name=name)
        voices, posts = say.count("voices", row.voices), say.count("posts", row.documents)
        told = [
            say("compared.share", name=name, share=say.share(row.share), voices=voices, posts=posts)
        ]
        lengths = {end - start for start, end in map(_span, self.rows)}
        if max(lengths) - min(lengths) > SECONDS["1h"]:
            start, end = _span(row)
            a_day = round(row.documents * SECONDS["1d"] / (end - start))
            told.append(say("compared.a_day", posts=say.count("posts", a_day)))
        elif level := [one.side for one in self._before(row) if _as_many(row, one)]:
            told.append(say("compared.as_many", others=self._those(level, row)))
        if row.shared >= max(1, _NOTABLY_SHARED * row.scored):
            told.append(say("compared.shared", share=say.share(row.shared / row.scored)))
        return say.sentences(*told)

    def _feeling(self, row: SideRow) -> Iterator[str]:
        """Each side tells what it has more of, so that a difference is told once."""
        say = self.say
        if row.polarity is None:
            yield say("compared.too_few")
        told: dict[tuple[str, str], list[str]] = defaultdict(list)
        for other in self.rows:
            if most := _most_telling([one for one in row.differences if one.against == other.side]):
                name, figure = self._name(other.side), self._figure(other, most.series)
                told[most.verdict, most.series].append(say("compared.at", name=name, figure=figure))
        by_verdict: dict[str, list[str]] = defaultdict(list)
        for (verdict, series), others in sorted(told.items()):
            what = series if series in ("polarity", "neutral") else "emotion"
            if series == "polarity" and (row.polarity or 0) < 0:
                what = "negative_polarity"
            more = say(
                f"compared.more_{what}",
                emotion=say(f"series.{series}"),
                figure=self._figure(row, series),
                others=self._all_of(others),
            )
            by_verdict[verdict].append(more)
        for verdict, some in by_verdict.items():
            key = f"each_{verdict}" if len(some) > 1 else verdict
            yield say(f"compared.{key}", more=say("compared.then").join(some))
        tested = {one.against for one in row.differences}
        alike = tested - {one.against for one in row.differences if one.verdict != "noise"}
        if earlier := [one.side for one in self._before(row) if one.side in alike]:
            yield say("compared.noise", others=self._those(earlier, row))

    def _figure(self, row: SideRow, series: str) -> str:
        return (self.say.signed if series == "polarity" else self.say.share)(getattr(row, series))

    def _words(self, row: SideRow) -> str:
        return self.say("compared.words", words=self.say.listed(row.words)) if row.words else ""

    def _leads(self, row: SideRow) -> Iterator[str]:
        for movement in dict.fromkeys(one.series for one in row.ahead_of):
            others = (
                self.say("compared.by", name=self._name(one.against), time=self._time(one.minutes))
                for one in row.ahead_of
                if one.series == movement
            )
            joined = self.say("compared.also").join(others)
            yield self.say(f"compared.first_in_{movement}", others=joined)

    def _no_lead(self) -> str:
        heard = sum(row.documents > 0 for row in self.rows)
        is_told = self.of_periods or heard < 2 or any(row.ahead_of for row in self.rows)
        return "" if is_told else self.say("compared.no_lead")

    def _time(self, minutes: int) -> str:
        units = ("days", 24 * 60), ("hours", 60), ("minutes", 1)
        unit, length = next(one for one in units if not minutes % one[1])
        return self.say.count(unit, minutes // length)

    def _before(self, row: SideRow) -> Sequence[SideRow]:
        return self.rows[: self.rows.index(row)]

    def _those(self, sides: Sequence[str], row: SideRow) -> str:
        is_all = len(sides) == len(self._before(row)) > 2
        return self.say("compared.above") if is_all else self._all_of(map(self._name, sides))

    def _all_of(self, items: Iterable[str]) -> str:
        *some, last = items
        return self.say("marks.and").join([self.say.listed(some), last]) if some else last


def _most_telling(differences: Sequence[DifferenceRow]) -> DifferenceRow | None:
    """The surest that this side has more of, and of those an emotion before a summary of them."""
    more = [one for one in differences if one.verdict != "noise" and one.difference > 0]
    return max(
        more,
        key=lambda one: (
            one.verdict == "clear",
            one.series not in ("polarity", "neutral"),
            one.difference,
        ),
        default=None,
    )


def _as_many(one: SideRow, other: SideRow) -> bool:
    return other.voices > 0 and abs(one.voices - other.voices) <= BAND * math.sqrt(
        one.voices + other.voices
    )


def _span(row: SideRow) -> tuple[int, int]:
    return int(row.start.timestamp()), int(row.end.timestamp())
