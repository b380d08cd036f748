"""The one way in: any page to its documents, next requests and verdict."""

from zoneinfo import ZoneInfo

from producers.sources.news.feeds import parse_feed
from producers.sources.news.links import is_list_url
from producers.sources.news.pages import parse_site_page
from producers.sources.parsed import Parsed, Rejection, Verdict
from producers.sources.rows.pages import parse_rows
from producers.sources.urls import MAX_URL_BYTES, canonical_url
from producers.sources.weibo.pages import is_weibo_url, parse_weibo
from schemas.messages.pages import ImportedPage, Layout, Page
from schemas.settings.sources.sites import SiteRule


def parse(
    page: Page, zone: ZoneInfo, rule: SiteRule | None = None, *, dated: bool = True
) -> Parsed:
    """Never raises, whatever the page holds. `rule` overrides the one that the page carries.

    The documents are fit to store, but whether one is dated in the future is the caller's to judge.
    Without `dated`, a site's article is not searched for its time, which no verdict depends on.
    """
    if isinstance(page, ImportedPage):
        return parse_rows(page, zone)
    if page.remains:
        rejections = [Rejection(*one) for one in page.remains.rejections]
        return Parsed(documents=page.remains.documents, rejections=rejections)
    url = canonical_url(page.url)
    if url is None:
        return Parsed(
            Verdict.UNRECOGNISED, f"its URL is not an http(s) one of at most {MAX_URL_BYTES} bytes"
        )
    if page.layout == "weibo":
        return parse_weibo(page, url)
    rule = rule or page.rule or SiteRule()
    feed = parse_feed(page.body, url, zone, rule) if page.status in (200, 203) else None
    return feed or parse_site_page(page, url, zone, rule, dated)


def layout_of(url: str, rule: SiteRule) -> Layout:
    """The kind of page at a canonical address, where no request says what to expect."""
    if is_weibo_url(url):
        return "weibo"
    return "site_list" if is_list_url(url, rule) else "site_article"
