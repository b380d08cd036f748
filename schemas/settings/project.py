"""Everything that `moodtide.toml` and `MOODTIDE_*` can say."""

from typing import Annotated, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from schemas.formats.addresses import origin
from schemas.settings.alerts import AlertSettings
from schemas.settings.briefs import BriefSettings
from schemas.settings.facets import resolved
from schemas.settings.fields import Count, Secret, Section, check_unique, matching
from schemas.settings.inbox import InboxSettings
from schemas.settings.monitoring import MonitoringSettings
from schemas.settings.sources import Source
from schemas.settings.sources.base import Credential
from schemas.settings.sources.fed import FedSource, Folder, Inbox
from schemas.settings.sources.sites import Site, SiteRule
from schemas.settings.sources.weibo import WeiboSource
from schemas.settings.vocabulary import Vocabulary, WordSettings
from schemas.settings.watches import Watch
from schemas.settings.web import WebSettings

Identifier = Annotated[
    str,
    matching(
        r"\A[A-Za-z][A-Za-z0-9_]{0,63}\Z",
        "use up to 64 ASCII letters, digits and _, starting with a letter",
    ),
]


class KafkaSettings(Section, frozen=True, kw_only=True):
    servers: str = ""  # host:port, with commas between; empty for the local service
    security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    username: str = ""
    password: Secret = msgspec.field(default_factory=Secret)
    password_file: str = ""
    ca_file: str = ""
    prefix: Identifier = "moodtide"
    partitions: Count = 6
    replication: Count | None = None  # 3 unless given, or as many as there are brokers
    # How long the log keeps a page after its arrival. For ever unless given.
    retention_days: Annotated[float, msgspec.Meta(gt=0, le=36_500)] | None = None

    def __post_init__(self) -> None:
        if self.uses_sasl and not self.username:
            raise ValueError(f"username: {self.security_protocol} needs one")

    @property
    def uses_sasl(self) -> bool:
        return self.security_protocol.startswith("SASL")

    @property
    def uses_tls(self) -> bool:
        return self.security_protocol.endswith("SSL")


class ClickHouseSettings(Section, frozen=True, kw_only=True):
    url: str = ""  # empty for the local service
    username: str = "default"
    password: Secret = msgspec.field(default_factory=Secret)
    password_file: str = ""
    ca_file: str = ""
    database: Identifier = "moodtide"

    def __post_init__(self) -> None:
        if not self.url:
            return
        try:
            origin(self.url)
        except ValueError:
            raise ValueError("url: give the HTTP address, such as http://clickhouse:8123") from None
        parts = urlsplit(self.url)
        if "@" in parts.netloc or parts.query:
            raise ValueError("url: give only the address; user and password are set apart from it")


class LocalSettings(Section, frozen=True, kw_only=True):
    maven_mirror: str = ""  # where to fetch Kafka from, in place of Maven Central


class CrawlSettings(Section, frozen=True, kw_only=True):
    nodes: Count = 1  # how many `run` starts
    concurrency: Count = 8  # requests in flight at one node
    contact: str = ""  # a URL or an e-mail address, sent in the User-Agent


class EmotionSettings(Section, frozen=True, kw_only=True):
    scorer: str = "builtin"  # or "snownlp", a model's file or folder, or "hf:owner/name"
    smoothing: Literal[1, 3, 5, 7, 9] | None = None  # buckets; follows the noise unless given


class AnalysisSettings(msgspec.Struct, frozen=True, kw_only=True):
    """The settings that shape results. Each generation keeps a frozen copy."""

    timezone: str
    emotion: EmotionSettings
    watches: tuple[Watch, ...]
    rules: dict[str, SiteRule]
    vocabulary: Vocabulary = Vocabulary()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Settings(Section, frozen=True, kw_only=True):
    timezone: str = "Asia/Shanghai"
    kafka: KafkaSettings = msgspec.field(default_factory=KafkaSettings)
    clickhouse: ClickHouseSettings = msgspec.field(default_factory=ClickHouseSettings)
    local: LocalSettings = LocalSettings()
    crawl: CrawlSettings = CrawlSettings()
    emotion: EmotionSettings = EmotionSettings()
    words: WordSettings = WordSettings()
    web: WebSettings = msgspec.field(default_factory=WebSettings)
    inbox: InboxSettings = msgspec.field(default_factory=InboxSettings)
    alerts: AlertSettings = msgspec.field(default_factory=AlertSettings)
    briefs: BriefSettings = BriefSettings()
    monitoring: MonitoringSettings = MonitoringSettings()
    credentials: tuple[Credential, ...] = ()
    sources: tuple[Source | Folder | Inbox, ...] = ()
    watches: tuple[Watch, ...] = ()

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise ValueError(
                f'timezone: {self.timezone!r} is not a zone name such as "Asia/Shanghai"'
            ) from error
        for key in ("credentials", "sources", "watches"):
            check_unique(key, (item.name for item in getattr(self, key)))
        self._check_facets()
        if (token := self.inbox.token.reveal()) and token == self.web.token.reveal():
            raise ValueError("inbox.token: use another than web.token, which lets people read")
        if token and token == self.web.edit_token.reveal():
            raise ValueError("inbox.token: use another than web.edit_token, which changes settings")
        known = {"", *(credential.name for credential in self.credentials)}
        for index, source in enumerate(self.sources):
            if isinstance(source, FedSource):
                continue
            if source.credential not in known:
                raise ValueError(
                    f"sources[{index}].credential: none is named {source.credential!r}"
                )
            if isinstance(source, Site):
                self._check_focus(f"sources[{index}]", source)
            elif source.credential:
                self._check_hosts(f"sources[{index}]", source)

    def _check_facets(self) -> None:
        for index, watch in enumerate(self.watches):
            if watch.parent:
                raise ValueError(f"watches[{index}].within: write a watch's name, in quotes")
        resolved(self.watches)

    def _check_hosts(self, place: str, source: WeiboSource) -> None:
        """A forgotten host would get no cookie, and that would read as an expired one."""
        credential = next(item for item in self.credentials if item.name == source.credential)
        for name in source.needed_hosts:
            if not credential.is_for(f"https://{name}/"):
                raise ValueError(
                    f"{place}.credential: add {name} to the host of {credential.name!r}"
                )

    def _check_focus(self, place: str, site: Site) -> None:
        watches = {watch.name for watch in self.watches}
        for name in site.focus:
            if name not in watches:
                raise ValueError(f"{place}.focus: no watch is named {name!r}")
        if site.order == "focused" and not watches:
            raise ValueError(f"{place}.order: a focused crawl needs [[watches]] to look for")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def crawled(self) -> list[Source]:
        return [source for source in self.sources if not isinstance(source, FedSource)]

    @property
    def fed(self) -> list[Folder | Inbox]:
        return [source for source in self.sources if isinstance(source, Folder | Inbox)]

    @property
    def folders(self) -> list[Folder]:
        return [source for source in self.sources if isinstance(source, Folder)]

    @property
    def inboxes(self) -> list[Inbox]:
        return [source for source in self.sources if isinstance(source, Inbox)]

    @property
    def paused(self) -> set[str]:
        """The names of the sources that their operator has paused."""
        return {source.name for source in self.sources if source.paused}

    @property
    def takes_documents(self) -> bool:
        """Whether a program may send them over HTTP."""
        return bool(self.inboxes and self.inbox.token.reveal())

    @property
    def analysis(self) -> AnalysisSettings:
        return AnalysisSettings(
            timezone=self.timezone,
            emotion=self.emotion,
            watches=tuple(sorted(resolved(self.watches), key=lambda watch: watch.name)),
            rules={site.name: site.rule for site in self.sources if isinstance(site, Site)},
            vocabulary=self.words.vocabulary,
        )
