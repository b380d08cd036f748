"""What a query is asked, and how that is read from what a person typed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from time import time
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin
from zoneinfo import ZoneInfo

import msgspec
from msgspec import NODEFAULT, Meta, field

from producers.sources.dates import read_time
from producers.sources.rows.places import platform_in
from schemas.errors import InputError
from schemas.settings.watches import ALL, Kind
from streams.core.grid import Grain, Span
from streams.watches.regions import region_named
from streams.watches.search import unsaved_watch
from streams.watches.selection import Level, Selection

RANKING_LIMIT = 20  # rows, where a ranking is given no limit
MOST_ROWS = 10_000_000
_END_OF_TIME = 4_200_000_000  # later than any document, and within ClickHouse's DateTime

Time = Annotated[int, Meta(title="time")]  # Unix seconds, which a person types as a date
Limit = Annotated[int, Meta(ge=1, le=MOST_ROWS)]


class Request(msgspec.Struct, frozen=True, kw_only=True):
    """The filters that every query takes. A query with options of its own has a subclass.

    The description in a field's `Meta` is its help. A field with no default is
    given without its name on the command line, and may be so in Python.
    """

    watch: Annotated[str, Meta(description="A watch's name.")] = ALL
    match: Annotated[
        tuple[str, ...],
        Meta(description="Only documents with this phrase, as a watch finds it. Of several, any."),
    ] = ()
    match_all: Annotated[
        tuple[str, ...], Meta(description="Only documents with this phrase. Of several, all.")
    ] = ()
    match_none: Annotated[
        tuple[str, ...], Meta(description="Only documents without this phrase.")
    ] = ()
    source: Annotated[tuple[str, ...], Meta(description="Only this source.")] = ()
    platform: Annotated[
        tuple[str, ...], Meta(description="Only this platform, such as weibo or douyin.")
    ] = ()
    region: Annotated[
        tuple[str, ...], Meta(description="Only this province or country: 广东, Guangdong, abroad.")
    ] = ()
    kind: Annotated[
        Kind | None, Meta(description="Only people's posts, or only articles and reports.")
    ] = None
    level: Annotated[
        Level | None, Meta(description="Only posts and articles, or only the comments under them.")
    ] = None
    event: Annotated[
        str | None, Meta(description="Only the documents of the event with this id.")
    ] = None
    start: Annotated[
        Time | None,
        Meta(description="Such as 2026-08-19T14:00. With no offset, it is in the project's zone."),
    ] = field(default=None, name="from")
    end: Annotated[Time | None, Meta(description="Where the range ends; not included.")] = field(
        default=None, name="to"
    )
    every: Annotated[Grain | None, Meta(description="The length of a bucket.")] = None
    limit: Annotated[Limit | None, Meta(description="The most rows.")] = None

    @classmethod
    def like(cls, other: "Request", **changes: Any) -> Self:
        """A request of this type with the filters of another."""
        return cls(**{name: getattr(other, name) for name in Request.__struct_fields__} | changes)

    @property
    def selection(self) -> Selection:
        phrases = unsaved_watch(self.match, self.match_all, self.match_none)
        return Selection(
            self.watch,
            self.kind,
            self.source,
            platforms=tuple(platform_in(name.strip()) or name for name in self.platform),
            regions=tuple(region_named(name).name for name in self.region),
            phrases=phrases,
            level=self.level,
            event=self.event or "",
        )

    @property
    def subject(self) -> str:
        """The watch's name. One that is not saved is named like `phones + "电池" - "广告"`."""
        any_of, all_of, none_of = (
            [f'"{phrase}"' for phrase in phrases]
            for phrases in (self.match, self.match_all, self.match_none)
        )
        either = f"({' | '.join(any_of)})" if len(any_of) > 1 else "".join(any_of)
        wanted = filter(None, ["" if self.watch == ALL else self.watch, either, *all_of])
        return " - ".join([" + ".join(wanted) or ALL, *none_of])

    @property
    def grain(self) -> Grain:
        return self.every or "1h"

    @property
    def span(self) -> Span:
        return self.start or 0, self.end or _END_OF_TIME

    @property
    def given_span(self) -> Span | None:
        """None where no range is given, so that undated articles count too."""
        return self.span if self.start or self.end else None


@dataclass(frozen=True)
class Option:
    """One field of a request, as a front end offers it."""

    name: str  # the field's
    label: str  # what the person calls it: `start` in Python is `from` in a URL
    help: str
    type: Any  # of one value
    repeated: bool
    default: object

    @classmethod
    def of(cls, field: msgspec.structs.FieldInfo) -> Self:
        """Reads `X`, `X | None` or a tuple or list of `X`, with or without a `Meta`."""
        annotation, metas = field.type, []
        if get_origin(annotation) is Annotated:
            annotation, *metas = get_args(annotation)
        if get_origin(annotation) in (Union, UnionType):
            (annotation,) = (one for one in get_args(annotation) if one is not NoneType)
        if repeated := get_origin(annotation) in (tuple, list):
            annotation = get_args(annotation)[0]
        text = " ".join(meta.description for meta in metas if meta.description)
        bounds = [meta for meta in metas if meta != Meta(description=meta.description)]
        annotation = Annotated[annotation, *bounds] if bounds else annotation
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        return cls(field.name, field.encode_name, text, annotation, repeated, default)

    @property
    def required(self) -> bool:
        return self.default is NODEFAULT

    @property
    def is_time(self) -> bool:
        return bool(self.type == Time)

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    def read(self, given: object, zone: ZoneInfo) -> object:
        """Takes text, or what a notebook holds: a date, a numpy number, a column of names."""
        if self.is_time:
            return typed_time(self.label, given, zone)
        if not self.repeated:
            return converted(self.label, given, self.type)
        values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return tuple(converted(self.label, value, self.type) for value in values)


def options_of(request: type[Request]) -> list[Option]:
    """The query's own come before the filters."""
    options = map(Option.of, msgspec.structs.fields(request))
    return sorted(options, key=lambda option: option.name in Request.__struct_fields__)


def read_options(
    options: Iterable[Option], given: Mapping[str, object], zone: ZoneInfo
) -> dict[str, Any]:
    """The fields of a request. `given` is by field too, and None in it means not given."""
    values: dict[str, Any] = {}
    labels = {}
    for option in options:
        labels[option.name] = option.label
        if given.get(option.name) is not None:
            values[option.name] = option.read(given[option.name], zone)
        elif option.required:
            raise InputError(f"{option.label}: it is required. {option.help}")
    if {"start", "end"} <= values.keys() and values["end"] <= values["start"]:
        start, end = labels["start"], labels["end"]
        raise InputError(
            f"{end} must be later than {start}. It is not included, so one whole day is "
            f"{start} 2026-08-19 {end} 2026-08-20."
        )
    return values


def converted(label: str, given: object, annotation: Any) -> Any:
    """Reads a value from its text, so that it means the same in every front end."""
    text = str.__str__(given) if isinstance(given, str) else str(given)  # an enum's is its value
    if any("\ud800" <= sign <= "\udfff" for sign in text):
        raise InputError(f"{label}: not UTF-8 text.")
    if get_origin(annotation) is Literal:
        text = text.lower()
    try:
        return msgspec.convert(text, annotation, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{label}: {given!r} is not {_expected(annotation, error)}.") from None


def _expected(annotation: Any, error: msgspec.ValidationError) -> str:
    info = msgspec.inspect.type_info(annotation)
    match info.type if isinstance(info, msgspec.inspect.Metadata) else info:
        case msgspec.inspect.LiteralType():
            return f"one of {', '.join(map(repr, get_args(annotation)))}"
        case msgspec.inspect.BoolType():
            return "one of 'true', 'false'"
        case msgspec.inspect.IntType(ge=int(least), le=int(most)):
            return f"a whole number from {least:,} to {most:,}"
        case msgspec.inspect.IntType(ge=None, le=None):
            return "a whole number"
    return f"allowed ({error})"


def typed_time(label: str, given: object, zone: ZoneInfo) -> int | None:
    """A time without an offset is in `zone`."""
    if given is None:
        return None
    text = given.isoformat() if isinstance(given, date) else str(given)
    if (moment := read_time(text.strip(), zone, int(time()))) is None:
        raise InputError(
            f"{label}: {text!r} is not one time from 1971 to 2099. "
            "Write it like 2026-08-19 or '2026-08-19 14:00'."
        )
    return moment
