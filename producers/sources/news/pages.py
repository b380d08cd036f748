"""A news site's list and article pages."""

from zoneinfo import ZoneInfo

from producers.sources.markup import decode_body
from producers.sources.news.article_page import SitePage
from producers.sources.news.hints import Source, read_hint
from producers.sources.news.links import find_links
from producers.sources.news.markers import marked_links, why_nothing
from producers.sources.news.parts import first_part, later_part
from producers.sources.news.refusals import refusal_at, refusal_in
from producers.sources.parsed import Parsed, Verdict
from producers.sources.values import UnusableError
from schemas.messages.documents import Document
from schemas.messages.pages import FetchedPage
from schemas.settings.sources.sites import SiteRule

EMPTY, NOT_HTML = "the page is empty", "not HTML"

_STATUSES = {401: Verdict.LOGIN_EXPIRED, 429: Verdict.THROTTLED, 503: Verdict.THROTTLED}
_REDIRECTS = (301, 302, 303, 307, 308)
_ERRORS = (404, 408, 410, 500, 502, 504)  # no refusal comes with these


def parse_site_page(
    page: FetchedPage, url: str, zone: ZoneInfo, rule: SiteRule, dated: bool
) -> Parsed:
    """Parses an HTML page. `url` is its canonical address, or a redirect's target."""
    if page.status == 304:  # unchanged since the copy that we have
        return Parsed()
    if page.status in _REDIRECTS and (refusal := refusal_at(url)):
        return refusal
    by_status = Parsed(_STATUSES.get(page.status, Verdict.UNRECOGNISED), f"HTTP {page.status}")
    if page.status in _ERRORS:
        return by_status
    has_content = page.status in (200, 203)
    try:
        source = Source(url, page.fetched_at, decode_body(page.body, rule))
        read = SitePage(source, read_hint(page.context), zone, rule)
        if not has_content:
            return refusal_in(read) or by_status
        return _content(read, as_list=page.layout == "site_list", dated=dated)
    except UnusableError as error:
        return Parsed(Verdict.UNRECOGNISED, str(error)) if has_content else by_status


def _content(page: SitePage, as_list: bool, dated: bool) -> Parsed:
    if "<" not in page.html and not (as_list and page.rule.link_start):  # markers also read JSON
        problem = NOT_HTML if page.html else EMPTY
        return refusal_in(page) or Parsed(Verdict.UNRECOGNISED, problem)
    if as_list:
        return refusal_in(page) or _links(page)
    if earlier := page.hint.earlier:
        parsed = later_part(page, earlier)
        return (
            parsed if parsed.documents and page.rule.finds("body") else refusal_in(page) or parsed
        )
    try:
        document = page.article(dated)
    except UnusableError:
        if refusal := refusal_in(page):
            return refusal
        if page.extraction.is_list and (links := _links(page)).requests:
            return links
        raise
    fits_rule = page.rule.finds("date") and page.rule.finds("body")
    if not fits_rule and (refusal := refusal_in(page)):
        return refusal
    return _links(page) if _is_list(page, document) else first_part(page, document)


def _is_list(page: SitePage, document: Document) -> bool:
    """Where a rule found the body, only a body of other articles' headlines overrules it."""
    if not page.extraction.is_list:
        return False
    headlines = (line.text in document.text for line in page.extraction.listed[:200])
    return not page.rule.finds("body") or sum(headlines) >= 3


def _links(page: SitePage) -> Parsed:
    """A list that has no article may be past the end, so the verdict's detail only says why."""
    rule, detail = page.rule, ""
    if start := rule.markers("link")[0]:
        requests = marked_links(page.html, page.url, rule)
        if not requests:
            detail = f"link: {why_nothing(page.html, start, rule.link_end, 'link')}"
        if rule.list_pattern:
            lists = [
                link for link in find_links(page.tree, page.url, rule) if link.layout == "site_list"
            ]
            known = {link.url for link in lists}
            requests = [*(link for link in requests if link.url not in known), *lists]
    else:
        requests = find_links(page.tree, page.url, rule)
        if rule.article_pattern and all(link.layout != "site_article" for link in requests):
            detail = "article_pattern: it matches no link"
    return Parsed(Verdict.FINE if requests else Verdict.END_OF_LIST, detail, requests=requests)
