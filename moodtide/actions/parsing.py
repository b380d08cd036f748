"""Parses a saved response as a crawl would, so that a rule can be tried before it is used."""

import re
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from moodtide.terminal import messages
from producers.sources.dates import read_time
from producers.sources.news.starts import start_requests
from producers.sources.parsed import Parsed
from producers.sources.parsing import layout_of, parse
from producers.sources.urls import canonical_url, host_of
from producers.sources.values import excerpt
from schemas.errors import InputError, SettingsError
from schemas.messages.pages import MAX_PAGE_BYTES, FetchedPage, Layout
from schemas.settings.project import Settings
from schemas.settings.rule_files import RuleFile
from schemas.settings.sources.sites import Site, SiteRule

_WEIBO_HOST = re.compile(r"(.+\.)?weibo\.(com|cn)")
_LAYOUT_NAMES: dict[Layout, str] = {
    "weibo": "an answer of Weibo's",
    "site_list": "a site's list page",
    "site_article": "a site's article",
}


@dataclass(frozen=True)
class ParsedFile:
    parsed: Parsed
    read_as: str  # the file and the layout that it was taken for, as a message gives them
    hosts: set[str]  # those to which a crawl would follow links


def parse_saved(
    settings: Settings,
    file: Path,
    url: str,
    fetched_at: str | None,
    rule_file: Path | None,
    kind: str | None,
) -> ParsedFile:
    """`kind` is "list" or "article". Without it, the address and the content decide."""
    address = canonical_url(url)
    if address is None:
        raise InputError("--url: give a whole address, such as https://example.org/news/1.html")
    rule, site = _file_rule(rule_file) if rule_file else _project_rule(settings, address)
    page = FetchedPage(
        source=file.name,
        layout=_layout(address, rule),
        url=address,
        fetched_at=_fetch_time(fetched_at, file, settings),
        body=_read_body(file),
    )
    if page.layout != "weibo":
        is_list = kind == "list" if kind else _is_list(page, rule, site, settings)
        page = replace(page, layout="site_list" if is_list else "site_article")
    parsed = parse(page, settings.zone, rule)
    proved_a_list = page.layout == "site_article" and parsed.verdict.usable and not parsed.documents
    read_as = f"{file}, read as {_LAYOUT_NAMES['site_list' if proved_a_list else page.layout]}"
    if not parsed.verdict.usable:
        raise InputError(f"{read_as}: {parsed.verdict}: {parsed.detail}")
    if parsed.detail and page.layout != "weibo":  # a crawl takes it for the end of the list
        raise InputError(f"{read_as}: {parsed.detail}")
    hosts = {host_of(address), *(_hosts(site) if site else ())}
    return ParsedFile(parsed, read_as, hosts)


def _layout(url: str, rule: SiteRule) -> Layout:
    layout = layout_of(url, rule)
    if layout != "weibo" and _WEIBO_HOST.fullmatch(host_of(url)):
        raise InputError(
            f"There is no parser for {host_of(url)}. Of Weibo, m.weibo.cn, weibo.com/ajax, "
            "s.weibo.com and the open platform are read."
        )
    return layout


def _read_body(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            body = stream.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    if len(body) > MAX_PAGE_BYTES:
        raise InputError(f"{file} is larger than a page may be, {MAX_PAGE_BYTES // 2**20} MiB.")
    return body


def _fetch_time(typed: str | None, file: Path, settings: Settings) -> int:
    if typed is None:
        return int(file.stat().st_mtime)
    if (seconds := read_time(typed, settings.zone)) is None:
        raise InputError(f'--fetched-at: write {excerpt(typed)} like "2026-08-19 14:30".')
    return seconds


def _file_rule(path: Path) -> tuple[SiteRule, Site | None]:
    try:
        file = RuleFile.read(path, str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    rule = file.rule()
    try:
        site = file.site()
    except SettingsError as error:  # no reason not to try the rest of the rule
        messages.print(f"A crawl could not start from this file. {error}")
        return rule, None
    if site:
        first, *later = start_requests(site)
        span = f" and {len(later):,} more, up to {later[-1].url}" if later else ""
        messages.print(f"A crawl would start at {first.url}{span}")
    return rule, site


def _project_rule(settings: Settings, url: str) -> tuple[SiteRule, Site | None]:
    for site in (source for source in settings.sources if isinstance(source, Site)):
        if host_of(url) in _hosts(site):
            messages.print(f"Using the rule of the source {site.name}.")
            return site.rule, site
    return SiteRule(), None


def _hosts(site: Site) -> set[str]:
    return {host_of(start.url) for start in start_requests(site)} | site.allowed_hosts


def _is_list(page: FetchedPage, rule: SiteRule, site: Site | None, settings: Settings) -> bool:
    if site and any(start.url == page.url for start in start_requests(site)):
        return True
    if page.layout == "site_article" or rule.article_pattern or rule.list_pattern:
        return page.layout == "site_list"
    # The address only looks like a section's, and a dated article outweighs that.
    trial = replace(page, layout="site_article")
    found = parse(trial, settings.zone, SiteRule(encoding=rule.encoding)).documents
    return not (found and found[0].posted_at)
