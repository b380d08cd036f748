"""The `[alerts]` settings."""

import re
from itertools import filterfalse
from typing import Annotated, Literal, get_args
from urllib.parse import urlsplit

import msgspec

from schemas.formats.addresses import origin, tokens_in
from schemas.settings.fields import Count, Name, Port, Section, check_unique, matching
from schemas.settings.watches import ALL

EventKind = Literal["onset", "turn", "threshold", "story", "source"]
EVENT_KINDS: tuple[EventKind, ...] = get_args(EventKind)
Language = Literal["zh", "en"]
RouteType = Literal["wecom", "dingtalk", "feishu", "webhook", "mail", "apprise"]
SIGNING_TYPES = ("dingtalk", "feishu", "webhook")
SecretKey = Literal["url", "secret", "password"]
SECRET_KEYS: tuple[SecretKey, ...] = get_args(SecretKey)
Security = Literal["tls", "starttls", "none"]

_MAIL_PORTS = {"tls": 465, "starttls": 587, "none": 25}
_MOST_RECIPIENTS = 50
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63}){0,9}|([0-9a-fA-F]{0,4}:){2,7}[0-9a-fA-F.]*", re.A)
# Narrower than the standard, so that an address means nothing more in a header or a command.
_MAILBOX = re.compile(r"[\w'+-][\w.'+-]{0,63}@[\w-]{1,63}(\.[\w-]{1,63}){0,9}", re.A)

_Variable = Annotated[
    str, matching(r"\A([A-Za-z_][A-Za-z0-9_]*)?\Z", "give the name of a variable, not its value")
]
_File = Annotated[str, matching(r"(?s)\A(?!.*://)", "give the name of a file, not its contents")]
_Clock = Annotated[str, matching(r"\A(([01]?[0-9]|2[0-3]):[0-5][0-9])?\Z", 'write it like "08:30"')]


class Route(Section, frozen=True, kw_only=True):
    """Where alerts go. It names its secrets, and never holds them."""

    name: Name
    type: RouteType
    url_env: _Variable = ""
    url_file: _File = ""
    secret_env: _Variable = ""  # what messages are signed with
    secret_file: _File = ""
    server: str = ""  # this and the next seven are for mail
    port: Port = 0  # the usual one for its security, unless given
    security: Security = "tls"
    user: str = ""
    password_env: _Variable = ""
    password_file: _File = ""
    sender: str = ""  # the user, unless given
    to: tuple[str, ...] = ()
    public_only: bool = False  # it may not reach a private address
    watches: tuple[Name, ...] = ()  # unless given, those that are no facet; with none, `all`
    events: tuple[EventKind, ...] = EVENT_KINDS
    brief_at: _Clock = ""  # when the daily brief goes, if one does
    language: Language = "zh"
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=300)] = 8
    # These three exist to be refused with advice, as they are what anyone writes first.
    url: str = ""
    secret: str = ""
    password: str = ""

    def __post_init__(self) -> None:
        needed = ("password" if self.user else "") if self.type == "mail" else "url"
        for key in SECRET_KEYS:
            variable, file = self.place_of(key)
            if getattr(self, key):
                raise ValueError(f"{key}: keep it out of this file; set {key}_env or {key}_file")
            if (variable and file) or (key == needed and not (variable or file)):
                raise ValueError(f"{key}_env: give either {key}_env or {key}_file")
        if self.has("secret") and self.type not in SIGNING_TYPES:
            place = "secret_env" if self.secret_env else "secret_file"
            raise ValueError(f"{place}: a route of type {self.type} signs nothing")
        if not (self.events or self.brief_at):
            raise ValueError("events: choose at least one kind of alert, or a daily brief")
        if self.public_only and self.type == "apprise":
            raise ValueError("public_only: Apprise cannot be kept from private addresses")
        if self.type == "mail":
            self._check_mail()
        elif self.server or self.port or self.user or self.sender or self.to:
            raise ValueError('type: only "mail" takes a server, a port, a user and addresses')
        if self.has("password") and not self.user:
            raise ValueError("user: a password needs a user name")

    def _check_mail(self) -> None:
        if self.has("url"):
            raise ValueError("server: mail takes a server in place of url_env or url_file")
        if not _HOST.fullmatch(self.server):
            raise ValueError("server: give only the server's name, such as smtp.example.com")
        if not re.fullmatch("[!-~]{0,254}", self.user):
            raise ValueError("user: use ASCII characters and no space")
        if self.user and self.security == "none":
            raise ValueError("security: a password is never sent without encryption")
        if not _MAILBOX.fullmatch(self.sender or self.user):
            raise ValueError("sender: give the address that the mail comes from")
        if not 1 <= len(self.to) <= _MOST_RECIPIENTS:
            raise ValueError(f"to: give from 1 to {_MOST_RECIPIENTS} recipients")
        for address in filterfalse(_MAILBOX.fullmatch, self.to):
            raise ValueError(f"to: {address!r} is not a mail address")

    def place_of(self, key: SecretKey) -> tuple[str, str]:
        """The variable and the file, of which one at most is named."""
        return getattr(self, f"{key}_env"), getattr(self, f"{key}_file")

    def has(self, key: SecretKey) -> bool:
        return any(self.place_of(key))

    def takes_thresholds_of(self, watch: str) -> bool:
        return "threshold" in self.events and (watch in self.watches or not self.watches)

    @property
    def files(self) -> set[str]:
        return {self.place_of(key)[1] for key in SECRET_KEYS} - {""}

    @property
    def mail_port(self) -> int:
        return self.port or _MAIL_PORTS[self.security]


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
