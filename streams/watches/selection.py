"""Which documents a query is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from schemas.settings.watches import ALL, Kind
from streams.text.pattern import Pattern

EVERY_KIND = "all"


@dataclass(frozen=True)
class Selection:
    watch: str = ALL
    kind: Kind | None = None
    sources: tuple[str, ...] = ()
    word: Pattern | None = None  # from `streams.hotwords.finding.pattern_of`
    emotion: str = ""  # the one that a document is labelled with
    search: tuple[Pattern, ...] = ()  # from `streams.watches.search.patterns_of`; each must match

    @property
    def condition(self) -> str:
        """For the views `merged` and `documents`, with `parameters`."""
        parts = ["true" if self.watch == ALL else "has(watches, {watch:String})"]
        if self.kind:
            parts.append("kind = {kind:String}")
        if self.sources:
            parts.append("hasAny(sources, {sources:Array(String)})")
        if self.word:
            parts.append(_matching(self.word, "word", ("title_cut", "body_cut")))
        if self.emotion:
            parts.append("emotion = {emotion:String}")
        for n, pattern in enumerate(self.search):
            parts.append(_matching(pattern, f"search{n}", ("title", "text", "quoted")))
        return " AND ".join(parts)

    @property
    def parameters(self) -> dict[str, object]:
        return {
            "watch": self.watch,
            "kind": self.kind or EVERY_KIND,
            "sources": list(self.sources),
            "word": self.word.regex if self.word else "",
            "emotion": self.emotion,
            **{f"search{n}": pattern.regex for n, pattern in enumerate(self.search)},
        }


def _matching(pattern: Pattern, parameter: str, columns: Sequence[str]) -> str:
    """The engine tries the regular expression only on the rows that have the traces."""

    def test(column: str) -> str:
        traces = (
            " OR ".join(f"position({column}, unhex('{sign.encode().hex()}')) > 0" for sign in signs)
            for signs in pattern.traces
        )
        matching = f"match({column}, {{{parameter}:String}})"
        return " AND ".join([*(f"({trace})" for trace in traces), matching])

    return f"({' OR '.join(map(test, columns))})"
