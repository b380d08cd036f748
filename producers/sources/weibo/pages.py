"""Any page of Weibo's: whether an address is one, how to ask for it, and what it holds."""

from collections.abc import Callable

from producers.sources.parsed import Parsed, Verdict
from producers.sources.urls import host_of
from producers.sources.values import UnusableError, read_json
from producers.sources.weibo import comments, post_lists, refusals, single
from producers.sources.weibo.context import read_context
from producers.sources.weibo.endpoints import HOSTS, Endpoint, locate
from producers.sources.weibo.hot_list import EMPTY_HOT_LIST, parse_hot_list
from producers.sources.weibo.listing import Asked
from producers.sources.weibo.mobile import is_hot_list, parse_cards
from producers.sources.weibo.posts import Json, as_object
from producers.sources.weibo.search_page import parse_search_page
from schemas.formats.addresses import origin
from schemas.messages.pages import FetchedPage

_JSON_PARSERS: dict[Endpoint, Callable[[Asked, Json], Parsed]] = {
    Endpoint.MOBILE_CARDS: parse_cards,
    Endpoint.MOBILE_POST: single.parse_post,
    Endpoint.MOBILE_LONG_TEXT: single.parse_long_text,
    Endpoint.MOBILE_COMMENTS: comments.parse_comments,
    Endpoint.MOBILE_LATEST_COMMENTS: comments.parse_latest_comments,
    Endpoint.MOBILE_REPLIES: comments.parse_comments,
    Endpoint.MOBILE_REPOSTS: post_lists.parse_mobile_reposts,
    Endpoint.AJAX_POST: single.parse_post,
    Endpoint.AJAX_LONG_TEXT: single.parse_long_text,
    Endpoint.AJAX_TIMELINE: post_lists.parse_ajax_timeline,
    Endpoint.AJAX_COMMENTS: comments.parse_comments,
    Endpoint.AJAX_REPOSTS: post_lists.parse_ajax_reposts,
    Endpoint.AJAX_HOT_LIST: parse_hot_list,
    Endpoint.API_HOME: post_lists.parse_api_posts,
    Endpoint.API_COMMENTS: comments.parse_api_comments,
    Endpoint.API_TIMELINE: post_lists.parse_api_posts,
    Endpoint.API_REPOSTS: post_lists.parse_api_posts,
}


def is_weibo_url(url: str) -> bool:
    return host_of(url) in (*HOSTS, *refusals.LOGIN_HOSTS) or locate(url) is not None


def request_headers(url: str) -> dict[str, str]:
    """What the endpoint needs beside the crawler's own name and the credential."""
    address = locate(url)
    if address is None or address.endpoint not in _JSON_PARSERS:
        return {"Accept": "text/html"}
    referer = {} if address.endpoint.via == "api" else {"Referer": f"{origin(url)}/"}
    return {"Accept": "application/json", **referer}


def parse_weibo(page: FetchedPage, url: str) -> Parsed:
    """`url` is the page's, made canonical."""
    answer = _json_object(page.body)
    refusal = (
        refusals.refusal_by_address(url)
        or refusals.refusal_in_answer(answer)  # the open platform explains its statuses
        or refusals.refusal_by_status(page.status)
    )
    if refusal:
        return refusal
    if (address := locate(url)) is None:
        return refusals.strange_page(page.body, "no parser reads this address of Weibo's")
    asked = Asked(address, read_context(page.context), page.fetched_at)
    try:
        parsed = _parse(asked, answer, page.body)
    except UnusableError as error:
        return Parsed(Verdict.UNRECOGNISED, ": ".join(filter(None, (error.reason, error.detail))))
    is_end = parsed.verdict == Verdict.END_OF_LIST
    return EMPTY_HOT_LIST if is_end and is_hot_list(address) else parsed


def _parse(asked: Asked, answer: Json, body: bytes) -> Parsed:
    parser = _JSON_PARSERS.get(asked.address.endpoint)
    if parser is None:
        return parse_search_page(asked, body)
    if not answer:
        return refusals.strange_page(body, "not a JSON object with anything in it")
    return refusals.other_failure(answer) if refusals.is_failure(answer) else parser(asked, answer)


def _json_object(body: bytes) -> Json:
    try:
        return as_object(read_json(body))
    except UnusableError:
        return {}
