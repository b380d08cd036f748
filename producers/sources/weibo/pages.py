"""Any page of Weibo's: whether an address is one, how to ask for it, and what it holds."""

from producers.sources.parsed import Parsed, Verdict
from producers.sources.urls import host_of
from producers.sources.values import UnusableError, read_json
from producers.sources.weibo import refusals
from producers.sources.weibo.context import WeiboRequest, read_context
from producers.sources.weibo.endpoints import HOSTS, locate
from producers.sources.weibo.json_pages import EMPTY_HOT_LIST, JSON_PARSERS, is_hot_list
from producers.sources.weibo.posts import Json, as_object
from producers.sources.weibo.search_page import parse_search_page
from schemas.formats.addresses import origin
from schemas.messages.pages import FetchedPage

_DOMAINS = ("weibo.com", "weibo.cn", "weibo.com.cn", "t.cn", "t.sina.com.cn", *refusals.LOGIN_HOSTS)
_EMPTY_CONTROL = Parsed(Verdict.THROTTLED, "even a common word finds nothing; check the cookie")


def is_weibo_url(url: str) -> bool:
    return host_of(url) in (*HOSTS, *refusals.LOGIN_HOSTS) or locate(url) is not None


def is_weibo_host(name: str) -> bool:
    """Whether it is any of Weibo's, with pages that Moodtide can read or not."""
    return any(f".{name.rstrip('.')}".endswith(f".{domain}") for domain in _DOMAINS)


def request_headers(url: str) -> dict[str, str]:
    """What the endpoint needs beside the crawler's own name and the credential."""
    address = locate(url)
    if address is None or address.endpoint not in JSON_PARSERS:
        return {"Accept": "text/html"}
    referer = {} if address.endpoint.via == "api" else {"Referer": f"{origin(url)}/"}
    return {"Accept": "application/json", **referer}


def parse_weibo(page: FetchedPage, url: str) -> Parsed:
    """Parses any response of Weibo's. `url` is the page's canonical address."""
    payload = _json_object(page.body)
    refusal = (
        refusals.refusal_by_address(url)
        or refusals.refusal_in_payload(payload)  # the open platform explains its statuses
        or refusals.refusal_by_status(page.status)
    )
    if refusal:
        return refusal
    if (address := locate(url)) is None:
        return refusals.strange_page(page.body, "no parser reads this address of Weibo's")
    request = WeiboRequest(address, read_context(page.context), page.fetched_at)
    try:
        parsed = _parse(request, payload, page.body)
    except UnusableError as error:
        return Parsed(Verdict.UNRECOGNISED, ": ".join(filter(None, (error.reason, error.detail))))
    if request.context.control and parsed.verdict.usable:  # its posts are not the source's
        return Parsed() if parsed.documents or parsed.rejections else _EMPTY_CONTROL
    is_end = parsed.verdict == Verdict.END_OF_LIST
    return EMPTY_HOT_LIST if is_end and is_hot_list(address) else parsed


def _parse(request: WeiboRequest, payload: Json, body: bytes) -> Parsed:
    parser = JSON_PARSERS.get(request.address.endpoint)
    if parser is None:
        return parse_search_page(request, body)
    if not payload:
        return refusals.strange_page(body, "not a JSON object with anything in it")
    return (
        refusals.other_failure(payload)
        if refusals.is_failure(payload)
        else parser(request, payload)
    )


def _json_object(body: bytes) -> Json:
    try:
        return as_object(read_json(body))
    except UnusableError:
        return {}
