"""`moodtide parse`: a saved response in, its documents out."""

import re
from collections import Counter
from pathlib import Path

import click
import msgspec
from msgspec.structs import replace

from moodtide.cli.document_rows import document_row
from moodtide.project import ProjectFolder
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

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_WEIBO_HOST = re.compile(r"(.+\.)?weibo\.(com|cn)")
_LAYOUT_NAMES: dict[Layout, str] = {
    "weibo": "an answer of Weibo's",
    "site_list": "a site's list page",
    "site_article": "a site's article",
}


@click.command("parse")
@click.argument("file", type=_FILE)
@click.option(
    "--url", metavar="URL", required=True, help="Where the response came from. Picks the parser."
)
@click.option(
    "--fetched-at",
    metavar="TIME",
    help="When it was fetched, for dates such as 5分钟前.  [default: when FILE was saved]",
)
@click.option(
    "--rule",
    "rule_file",
    metavar="FILE",
    type=_FILE,
    help="A site's rule, in TOML or XML.  [default: that of the source on the URL's host]",
)
@click.option(
    "--as",
    "kind",
    type=click.Choice(["list", "article"]),
    help="What a site's page is.  [default: as its address and its content suggest]",
)
@click.pass_obj
def command(
    folder: Path | None,
    file: Path,
    url: str,
    fetched_at: str | None,
    rule_file: Path | None,
    kind: str | None,
) -> None:
    """Print the documents in a saved response, as JSON lines.

    Nothing is fetched. The pages that a crawl would go on to are listed on standard error.
    """
    settings = ProjectFolder.open(folder).settings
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
    for document in parsed.documents:
        # As bytes, since JSON Lines is UTF-8 in any locale.
        click.echo(msgspec.json.encode(document_row(document, settings.zone)))
    hosts = {host_of(address), *(_hosts(site) if site else ())}
    _summarise(parsed, read_as, hosts)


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


def _summarise(parsed: Parsed, read_as: str, hosts: set[str]) -> None:
    for rejection in parsed.rejections:
        parts = (rejection.item, rejection.reason, rejection.detail)
        messages.print("Rejected " + ": ".join(filter(None, parts)))
    if any(document.posted_at is None for document in parsed.documents):
        messages.print("With no date it would join no series. A rule's `date` can point to one.")
    followed, strays = [], Counter[str]()
    for request in parsed.requests:
        if request.layout == "weibo" or host_of(request.url) in hosts:
            followed.append(request)
        else:
            strays[host_of(request.url)] += 1
    for request in followed:
        kind = "article" if request.layout == "site_article" else "list"
        if request.layout == "weibo" and request.label:
            kind = request.label
        messages.print(f"Next {kind}: {request.url}")
    if strays:
        counts = ", ".join(f"{count} to {name}" for name, count in strays.most_common())
        messages.print(f"Links that are followed only to a source's `other_hosts`: {counts}.")
    messages.print(
        f"{read_as}: {parsed.verdict}. "
        f"Documents: {len(parsed.documents)}. Links to follow: {len(followed)}."
    )
