"""A drawn sample, and the item numbers that tie a sheet's rows to it."""

import re
from hashlib import sha256

import msgspec

from schemas.settings.project import AnalysisSettings
from schemas.settings.watches import Kind
from streams.core.grid import Span
from streams.watches.selection import Selection

# A spreadsheet takes this for neither a number nor a date, as it may a document's id.
_ITEM = re.compile(r"(s[0-9a-f]{8})-([0-9]{1,6})")


class Sample(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Its name is a hash of its JSON, so a field that is added must leave that as it was."""

    watch: str
    definition: str  # from `definition_of`
    kind: Kind | None
    sources: tuple[str, ...]
    platforms: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()
    span: Span  # it ends at the newest document, so that later ones are not taken for sampled
    model: str
    documents: int  # the scored ones that it was drawn from
    in_watch: int  # the scored ones of the whole watch at that time
    # Hashes of ids, so that an erased document leaves no link here. Their order is random, so
    # any first few are a random sample too.
    marks: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"s{_digest(self)[:8]}"

    @property
    def selection(self) -> Selection:
        return Selection(self.watch, self.kind, self.sources, self.platforms, self.regions)

    def items(self) -> list[str]:
        """One for each mark. Sorting by them gives the order of the draw."""
        name, digits = self.name, len(str(len(self.marks)))
        return [f"{name}-{number:0{digits}}" for number in range(1, len(self.marks) + 1)]


class Origin(msgspec.Struct, frozen=True):
    """Of a watch's adjustment."""

    at: int
    labels: int
    definition: str


def read_item(text: str) -> tuple[str, int] | None:
    """Returns the sample's name, and the place among its marks."""
    found = _ITEM.fullmatch(text.strip().lower())
    return (found[1], int(found[2]) - 1) if found else None


def definition_of(analysis: AnalysisSettings, watch: str) -> str:
    """Changes when the watch's query does, or that of a watch that it lies within."""
    lines = (one.line for one in analysis.watches if one.name == watch)
    return _digest(
        [
            (
                *map(sorted, (one.any, one.all, one.none, one.sources)),
                one.kind,
                one.whole_words,
                one.own_text,
            )
            for one in next(lines, ())
        ]
    )


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()
