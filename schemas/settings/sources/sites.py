"""The settings of a news site, and the rule for its pages, which each logged page carries."""

import re
from typing import Annotated, Literal

import msgspec

from schemas.formats.addresses import host, tokens_in
from schemas.formats.charsets import codec_of
from schemas.settings.fields import Count, Name, Seconds, Section
from schemas.settings.sources.base import BaseSource, check_url

FIELDS = ("title", "date", "author", "body")

PAGE = "{page}"  # where a page's number goes, in an address or a form
MAX_STARTS = 10_000

_HOST = re.compile(r"([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\])(:\d+)?")

PageNumber = Annotated[int, msgspec.Meta(ge=0, le=10**15)]


class SiteRule(Section, frozen=True, kw_only=True):
    # Regular expressions, searched for in a link's URL.
    article_pattern: str = ""
    list_pattern: str = ""
    # What stands before and after the articles' links in a list's source.
    link_start: str = ""
    link_end: str = ""
    # A field has a CSS selector, or two markers, or is found automatically.
    title: str = ""
    title_start: str = ""
    title_end: str = ""
    date: str = ""
    date_start: str = ""
    date_end: str = ""
    author: str = ""
    author_start: str = ""
    author_end: str = ""
    body: str = ""
    body_start: str = ""
    body_end: str = ""
    encoding: str = ""
    force_encoding: bool = False  # even where the bytes do not fit it

    def __post_init__(self) -> None:
        for key in ("article_pattern", "list_pattern"):
            try:
                re.compile(getattr(self, key))
            except re.error as error:
                raise ValueError(f"{key}: not a regular expression ({error})") from error
        for field in ("link", *FIELDS):
            start, end = self.markers(field)
            if bool(start) != bool(end):
                raise ValueError(f"{field}_{'end' if start else 'start'}: markers come in pairs")
            if start and field in FIELDS and self.selector(field):
                raise ValueError(f"{field}: give either a selector or markers")
        self._check_encoding()

    def _check_encoding(self) -> None:
        if self.force_encoding and not self.encoding:
            raise ValueError("force_encoding: give the `encoding` too")
        try:
            codec_of(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(
                f'encoding: {self.encoding!r} is not an encoding such as "utf-8", "gbk" or "big5"'
            ) from None

    def selector(self, field: str) -> str:
        return str(getattr(self, field)).strip()

    def markers(self, field: str) -> tuple[str, str]:
        return getattr(self, f"{field}_start").strip(), getattr(self, f"{field}_end").strip()

    def finds(self, field: str) -> bool:
        return bool(self.selector(field) or self.markers(field)[0])


class Site(BaseSource, frozen=True, kw_only=True, tag="site"):
    start_urls: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]  # lists, feeds or sitemaps
    form: str = ""  # as `a=1&b=2`. With one, the start pages are fetched by POST
    first_page: PageNumber = 1
    last_page: PageNumber | None = None
    page_step: Count = 1
    rule: SiteRule = SiteRule()
    rule_file: str = ""  # what it holds is in the other fields once the settings are loaded
    other_hosts: tuple[str, ...] = ()  # where articles may lie, besides the starts' hosts
    pause_seconds: Seconds = 1
    max_depth: Count = 3
    order: Literal["breadth", "depth", "focused"] = "breadth"
    focus: tuple[Name, ...] = ()  # the watches that a focused crawl looks for; all unless given
    budget: Count | None = None  # pages in one poll
    revisit_seconds: Seconds | None = None  # an article is fetched once unless this is given
    save_folder: str = ""  # where each node also keeps the articles as they were served

    def __post_init__(self) -> None:
        for url in self.start_urls:
            check_url("start_urls", url.replace(PAGE, "1"))
            if PAGE in url.split("/")[2]:
                raise ValueError(f"start_urls: {PAGE} cannot be part of the host")
        if tokens := tokens_in(f"?{self.form}"):
            raise ValueError(f"form: `{tokens[0]}` looks like a secret, which Kafka would keep")
        for name in self.other_hosts:
            if not _HOST.fullmatch(_host_of(name)):
                raise ValueError(f'other_hosts: {name!r} is not a host such as "news.example.org"')
        self._check_range()

    @property
    def allowed_hosts(self) -> set[str]:
        return set(map(_host_of, self.other_hosts))

    @property
    def page_numbers(self) -> range:
        return range(self.first_page, (self.last_page or 0) + 1, self.page_step)

    def is_numbered(self, url: str) -> bool:
        return PAGE in url or PAGE in self.form

    def _check_range(self) -> None:
        numbered = sum(map(self.is_numbered, self.start_urls))
        if self.last_page is None:
            if numbered:
                raise ValueError(f"last_page: say how far {PAGE} counts")
        elif not numbered:
            raise ValueError(f"start_urls: write {PAGE} where the page's number goes")
        elif self.last_page < self.first_page:
            raise ValueError(f"last_page: it is below the first page, {self.first_page}")
        elif numbered * len(self.page_numbers) > MAX_STARTS:
            raise ValueError(f"last_page: a source may have {MAX_STARTS:,} numbered pages")


def _host_of(typed: str) -> str:
    """Returns "" for what is neither a host nor an address."""
    try:
        return host(typed.strip() if "://" in typed else f"http://{typed.strip()}")
    except ValueError:
        return ""
