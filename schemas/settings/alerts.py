"""The `[alerts]` settings."""

from typing import Annotated, Literal, get_args
from urllib.parse import urlsplit

import msgspec

from schemas.formats.addresses import origin, tokens_in
from schemas.settings.fields import Count, Name, Section, check_unique, matching
from schemas.settings.watches import ALL

EventKind = Literal["onset", "turn", "threshold", "story", "source"]
EVENT_KINDS: tuple[EventKind, ...] = get_args(EventKind)
Language = Literal["zh", "en"]
RouteType = Literal["wecom", "dingtalk", "feishu", "webhook", "apprise"]

_Variable = Annotated[
    str, matching(r"\A([A-Za-z_][A-Za-z0-9_]*)?\Z", "give the name of a variable, not its value")
]
_File = Annotated[str, matching(r"(?s)\A(?!.*://)", "give the name of a file, not its contents")]


class Route(Section, frozen=True, kw_only=True):
    """Where alerts go. It names its secrets, and never holds them."""

    name: Name
    type: RouteType
    url_env: _Variable = ""
    url_file: _File = ""
    secret_env: _Variable = ""  # what messages are signed with
    secret_file: _File = ""
    watches: tuple[Name, ...] = ()  # unless given, those that are no facet; with none, `all`
    events: Annotated[tuple[EventKind, ...], msgspec.Meta(min_length=1)] = EVENT_KINDS
    language: Language = "zh"
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=300)] = 8
    # These two exist to be refused with advice, as they are what anyone writes first.
    url: str = ""
    secret: str = ""

    def __post_init__(self) -> None:
        for key in ("url", "secret"):
            variable, file = getattr(self, f"{key}_env"), getattr(self, f"{key}_file")
            if getattr(self, key):
                raise ValueError(f"{key}: keep it out of this file; set {key}_env or {key}_file")
            if (variable and file) or (key == "url" and not (variable or file)):
                raise ValueError(f"{key}_env: give either {key}_env or {key}_file")
        if self.is_signed and self.type in ("wecom", "apprise"):
            key = "secret_env" if self.secret_env else "secret_file"
            raise ValueError(f"{key}: a route of type {self.type} signs nothing")

    @property
    def is_signed(self) -> bool:
        return bool(self.secret_env or self.secret_file)


class Threshold(Section, frozen=True, kw_only=True):
    watch: Name = ALL
    series: Literal["volume", "polarity", "joy", "anger", "sadness", "fear", "surprise", "neutral"]
    above: float | None = None
    below: float | None = None
    hours: Annotated[int, msgspec.Meta(ge=1, le=72)] = 1  # that are counted or averaged

    def __post_init__(self) -> None:
        if (self.above is None) == (self.below is None):
            raise ValueError("above: give either above or below")
        key = "above" if self.below is None else "below"
        if self.series == "volume":
            if not 0 <= self.level < float("inf"):
                raise ValueError(f"{key}: give a number of documents")
        elif self.series == "polarity":
            if not -1 < self.level < 1:
                raise ValueError(f"{key}: polarity lies between -1 and 1")
        elif not 0 < self.level < 1:
            raise ValueError(f"{key}: give a share between 0 and 1, such as 0.3 for 30%")

    @property
    def level(self) -> float:
        return self.above or self.below or 0


class AlertSettings(Section, frozen=True, kw_only=True):
    routes: tuple[Route, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    page_url: str = ""  # where those who are alerted reach the page
    recent_hours: Annotated[int, msgspec.Meta(ge=1, le=168)] = 12
    quiet_hours: Count = 6
    story_voices: Count = 6
    top_events: Count = 3  # an event alerts when it is among this many of its watch's last day
    look_seconds: Annotated[float, msgspec.Meta(gt=0, le=300)] = 30

    def __post_init__(self) -> None:
        check_unique("routes", (route.name for route in self.routes))
        if not self.page_url:
            return
        try:
            origin(self.page_url)
        except ValueError:
            raise ValueError("page_url: give a whole address, starting with https://") from None
        if "@" in urlsplit(self.page_url).netloc or tokens_in(self.page_url):
            raise ValueError("page_url: it goes into every alert, so it may not hold a secret")
