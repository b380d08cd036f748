"""A page of s.weibo.com's results, in the layout of 2019 or the one since 2022."""

import re
from dataclasses import replace

from selectolax.lexbor import LexborNode

from producers.sources.markup import post_text, read_html
from producers.sources.parsed import Parsed, Verdict
from producers.sources.values import UnusableError, excerpt, storable
from producers.sources.weibo.context import WeiboRequest
from producers.sources.weibo.ids import link_to, time_of
from producers.sources.weibo.listing import listed
from producers.sources.weibo.posts import lenient_count, post_time
from producers.sources.weibo.refusals import strange_page
from schemas.messages.documents import WEIBO, Document

LAST_PAGE = 50  # the one after it is the first again
MAX_POSTS = 100  # Weibo shows 20. Cards within cards take quadratic time

_LOGGED_OUT = re.compile(rb"\$CONFIG\['islogin'\] = '0'")
_UNFOLD = "a[action-type=fl_unfold]"
# An icon is a letter in a font of symbols.
_NOT_TEXT = f"i.wbicon, a[action-type=fl_fold], {_UNFOLD}"


def parse_search_page(request: WeiboRequest, body: bytes) -> Parsed:
    if _LOGGED_OUT.search(body):  # a visitor is shown one page at most
        return Parsed(Verdict.LOGIN_EXPIRED, "the page is the one for visitors")
    page = read_html(body.decode(errors="replace"))
    # First, since unrelated posts follow this card.
    if page.css_first(".card-no-result"):
        return Parsed(Verdict.END_OF_LIST)
    cards = page.css("div.card-wrap[mid]")
    if not cards:
        return strange_page(body, "the page has neither posts nor the notice that there are none")
    if len(cards) > MAX_POSTS:
        raise UnusableError("too many posts", f"the limit is {MAX_POSTS}")
    has_next = page.css_first("a.next") and request.address.page < LAST_PAGE
    following = request.address.next_page() if has_next else None
    pages = len(page.css("ul.s-scroll > li"))
    parsed = listed(request, cards, lambda card: _read(card, request.fetched_at), following)
    return replace(parsed, listed_pages=pages)


def _read(card: LexborNode, fetched_at: int) -> Document:
    stated_id = card.attributes.get("mid") or ""
    if not (stated_id.isdecimal() and len(stated_id) <= 20):
        raise UnusableError("no id", f"mid is {excerpt(stated_id)}")
    mid, quoted = int(stated_id), ""
    if original := card.css_first(".card-comment"):
        # Where no author is named, the text is Weibo's notice that the post is gone.
        if _author(original) and (found := _text(original)):
            quoted = found[0]
        original.remove()  # it has a time and counts of its own
    if not (own := _text(card)):
        raise UnusableError("no text")
    return Document(
        id=str(mid),
        platform=WEIBO,
        posted_at=post_time(mid, _shown(card, ".from a") or "", fetched_at),
        timed_by_id=time_of(mid) is not None,
        fetched_at=fetched_at,
        whole=own[1],
        author=_author(card),
        text=own[0],
        quoted=quoted,
        url=link_to(mid),
        likes=_count(card, "like", "赞"),
        comments=_count(card, "comment", "评论"),
        reposts=_count(card, "forward", "转发"),
    )


def _text(post: LexborNode) -> tuple[str, bool] | None:
    """The text, and whether it is whole. A long post has a hidden second paragraph."""
    full = post.css_first("p[node-type=feed_list_content_full]")
    if not (paragraph := full or post.css_first("p[node-type=feed_list_content]")):
        return None
    whole = not paragraph.css_first(_UNFOLD)
    for control in paragraph.css(_NOT_TEXT):
        control.remove()
    return post_text(" ".join(map(str.strip, (paragraph.html or "").split("\n")))), whole


def _author(post: LexborNode) -> str:
    link = post.css_first("a.name")
    return storable(link.attributes.get("nick-name") or link.text()).lstrip("@") if link else ""


def _count(card: LexborNode, action: str, label: str) -> int | None:
    """Zero is shown as the bare label, or as nothing."""
    shown = _shown(card, f".card-act a[action-type=feed_list_{action}]")
    return None if shown is None else lenient_count(shown.removeprefix(label).strip() or 0)


def _shown(card: LexborNode, selector: str) -> str | None:
    element = card.css_first(selector)
    return element.text().strip() if element else None
