"""What a node makes of a response: a finding for the scheduler, and perhaps a page for the log."""

from collections.abc import Iterable, Iterator
from email.utils import mktime_tz, parsedate_tz
from itertools import accumulate
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from producers.crawler.fetcher import Response
from producers.crawler.tokens import masked
from producers.sources.parsed import Parsed, Verdict
from producers.sources.parsing import parse
from producers.sources.urls import MAX_URL_BYTES
from schemas.formats.addresses import origin, without_tokens
from schemas.formats.folding import simplify
from schemas.matcher import Matcher, folded_text
from schemas.messages.crawl import Finding, Outcome, Request, Sighting, Task, Validators
from schemas.messages.documents import Document
from schemas.messages.pages import KEPT_HEADERS, MAX_MESSAGE_BYTES, FetchedPage, Layout
from schemas.settings.watches import Watch

# These keep a report within a message.
MAX_LINK_BYTES = 7 * 1024 * 1024  # of one page's links
MAX_SIGHTINGS = 1000
MAX_TEXT = 200
MAX_ROBOTS_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
MAX_WAIT_SECONDS = 86_400

_ENVELOPE_BYTES = 128 * 1024  # of a message, for its rule, address and headers
_REDIRECTS = (301, 302, 303, 307, 308)
_WITH_CONTENT = (200, 203)
_TRANSIENT = (Outcome.FAILED, Outcome.THROTTLED)
_BY_STATUS = {
    401: Outcome.LOGIN_EXPIRED,
    403: Outcome.BLOCKED,
    404: Outcome.MISSING,
    408: Outcome.FAILED,
    410: Outcome.MISSING,
    429: Outcome.THROTTLED,
}
_BY_VERDICT = {
    Verdict.CAPTCHA: Outcome.CAPTCHA,
    Verdict.LOGIN_EXPIRED: Outcome.LOGIN_EXPIRED,
    Verdict.THROTTLED: Outcome.BLOCKED,
}


def examine(
    task: Task, response: Response, now: float, zone: ZoneInfo
) -> tuple[Finding, FetchedPage | None]:
    """Returns the finding, and the page if it may hold documents. Refusals and lists do not."""
    if task.layout == "robots":
        return _robots(task, response, now), None
    page = _page(task, task.layout, response, now)
    if response.status not in _WITH_CONTENT:
        return _without_content(page, _by_status(task, response, now), zone), None
    if len(page.body) + len(page.context) > MAX_MESSAGE_BYTES - _ENVELOPE_BYTES:
        return Finding(Outcome.REJECTED, "with its earlier pages it is too large"), None
    parsed = parse(page, zone, dated=False)  # a site is crawled by links, not by times
    if refusal := _BY_VERDICT.get(parsed.verdict):
        wait = _wait(response.headers.get("retry-after", ""), now)
        return Finding(refusal, parsed.detail, retry_after=wait), None
    if not parsed.verdict.usable:
        kept = None if task.layout == "site_list" else _kept(page)
        return Finding(Outcome.UNRECOGNISED, parsed.detail[:MAX_TEXT]), kept
    parts = {link.part for link in parsed.requests}
    if "first" in parts:  # this page will be read after that one, as a part of its article
        return replace(_fetched(task, page, parsed), sightings=()), None
    if "next" in parts and (clean := _kept(page)) != page:  # that request carries this page
        parsed = parse(clean, zone, dated=False)
    holds_items = task.layout == "weibo" or parsed.documents or parsed.rejections
    return _fetched(task, page, parsed), _kept(page) if holds_items else None


def unreadable(
    task: Task, response: Response, now: float, why: str
) -> tuple[Finding, FetchedPage | None]:
    """Stands in for `examine` where that crashes or hangs. The page is kept for a mended parser."""
    if task.layout != "robots" and response.status not in _WITH_CONTENT:
        return Finding(Outcome.FAILED, f"HTTP {response.status}"), None
    finding = Finding(Outcome.UNRECOGNISED, why[:MAX_TEXT])
    if task.layout == "robots" or task.layout == "site_list":
        return finding, None
    return finding, _kept(_page(task, task.layout, response, now))


def _kept(page: FetchedPage) -> FetchedPage:
    """Links are taken before this, so a mask never leads the crawl astray."""
    return replace(page, body=masked(page.body, page.url))


def _page(task: Task, layout: Layout, response: Response, now: float) -> FetchedPage:
    return FetchedPage(
        source=task.source,
        layout=layout,
        url=without_tokens(task.url),
        fetched_at=int(now),
        status=response.status,
        headers={name: value for name, value in response.headers.items() if name in KEPT_HEADERS},
        body=response.body,
        rule=task.rule,
        context=task.context,
    )


def _without_content(page: FetchedPage, finding: Finding, zone: ZoneInfo) -> Finding:
    """Recognises a refusal in a site's own status, or in a redirect to a login or a captcha."""
    verdict = (parsed := parse(replace(page, url=finding.location or page.url), zone)).verdict
    if verdict == Verdict.CAPTCHA or (verdict in _BY_VERDICT and finding.outcome not in _TRANSIENT):
        return Finding(_BY_VERDICT[verdict], parsed.detail, retry_after=finding.retry_after)
    return finding


def _fetched(task: Task, page: FetchedPage, parsed: Parsed) -> Finding:
    etag, last_modified = (page.headers.get(name, "") for name in ("etag", "last-modified"))
    links = list(_distinct(map(_for_scheduler, parsed.requests)))
    sizes = accumulate(len(msgspec.msgpack.encode(link)) for link in links)
    fitting = sum(size <= MAX_LINK_BYTES for size in sizes)
    return Finding(
        Outcome.FETCHED,
        reason="too many links" if fitting < len(links) else "",
        links=tuple(links[:fitting]),
        sightings=tuple(_sighting(found, task.focus) for found in parsed.documents[:MAX_SIGHTINGS]),
        listed_pages=parsed.listed_pages,
        validators=Validators(etag[:MAX_TEXT], last_modified[:MAX_TEXT]),
    )


def _for_scheduler(link: Request) -> Request:
    label = link.label[:MAX_TEXT]
    if "//" in label:  # a link's words may be its address
        label = masked(label.encode(), "").decode()
    return replace(link, url=without_tokens(link.url), label=label)


def _distinct(links: Iterable[Request]) -> Iterator[Request]:
    seen = set()
    for link in links:
        if (link.url, link.form) not in seen:
            seen.add((link.url, link.form))
            yield link


def _sighting(document: Document, focus: tuple[Watch, ...]) -> Sighting:
    text = f"{document.title}\n{document.text}"
    return Sighting(
        id=document.id,
        posted_at=document.posted_at,
        whole=document.whole,
        comments=document.comments or 0,
        reposts=document.reposts or 0,
        relevant=bool(focus) and bool(Matcher(focus).match(folded_text(simplify(text)), "news")),
    )


def _robots(task: Task, response: Response, now: float) -> Finding:
    if 200 <= response.status < 300:
        text = response.body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace")
        return Finding(Outcome.FETCHED, robots=text)
    finding = _by_status(task, response, now)
    if 400 <= response.status < 500 and finding.outcome not in _TRANSIENT:
        return Finding(Outcome.FETCHED)  # the site has no rules
    return finding


def _by_status(task: Task, response: Response, now: float) -> Finding:
    status, reason = response.status, f"HTTP {response.status}"
    wait = _wait(response.headers.get("retry-after", ""), now)
    if status in _REDIRECTS:
        location = response.headers.get("location", "")
        return replace(_redirect(task.url, location, status in (307, 308)), retry_after=wait)
    if status == 304 and task.validators != Validators():
        return Finding(Outcome.UNCHANGED)
    outcome = _BY_STATUS.get(status, Outcome.FAILED if status >= 500 else Outcome.REJECTED)
    if status == 503 and wait:
        outcome = Outcome.THROTTLED
    return Finding(outcome, reason, retry_after=wait)


def _redirect(url: str, location: str, keeps_form: bool) -> Finding:
    """The address stays as the server spelled it, or the server might redirect again."""
    try:
        target = without_tokens(urljoin(url, location.strip().replace(" ", "%20")))
        origin(target)
    except ValueError:
        target = ""
    if not location or not 0 < len(target) <= MAX_URL_BYTES:
        return Finding(Outcome.REJECTED, "it redirects to something that is no web address")
    return Finding(Outcome.MOVED, location=target, keeps_form=keeps_form)


def _wait(retry_after: str, now: float) -> float:
    try:
        date = parsedate_tz(retry_after)
        seconds = mktime_tz(date) - now if date else int(retry_after)
    except (ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), MAX_WAIT_SECONDS)
