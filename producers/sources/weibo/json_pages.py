"""The parser of each JSON endpoint: cards, timelines, comments, reposts and single posts."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from producers.sources.parsed import Parsed, Verdict
from producers.sources.values import UnusableError, read_text
from producers.sources.weibo.context import Branch, WeiboRequest
from producers.sources.weibo.endpoints import HOT_CONTAINER, SEARCH_CONTAINER, Address, Endpoint
from producers.sources.weibo.ids import link_to, time_of
from producers.sources.weibo.listing import list_in, listed, listed_posts
from producers.sources.weibo.posts import Json, count_in, long_text, member, objects, read_post
from schemas.formats.mids import read_mid
from schemas.messages.documents import WEIBO, Document

_SEARCHES = (SEARCH_CONTAINER, "231522")  # the second is a hashtag's link

_LONGEST_TOPIC = 100

EMPTY_HOT_LIST = Parsed(Verdict.THROTTLED, "the hot-search list is empty, which it never is")


def parse_cards(request: WeiboRequest, payload: Json) -> Parsed:
    data = member(payload, "data") or payload
    uid = read_text(member(data, "userInfo").get("id"))
    if uid.isdecimal() and len(uid) <= 20 and "cards" not in data:  # a profile holds no posts
        return Parsed(requests=[request.link(request.routes.timeline(uid))])
    cards = list_in(data, "cards")
    if is_hot_list(request.address):
        entries = objects(cards[0].get("card_group")) if cards else []
        return _topics(
            request, [entry.get("desc") for entry in entries if not entry.get("promotion")]
        )
    posts = list(_posts(cards))
    return listed_posts(
        request, posts, _following(request, member(data, "cardlistInfo"), bool(posts))
    )


def is_hot_list(address: Address) -> bool:
    return address.query.get("containerid", "").startswith(HOT_CONTAINER)


def _posts(cards: list[Json]) -> Iterator[Json]:
    """Posts stand both in the list itself and in groups within it."""
    waiting = cards[::-1]
    while waiting:
        card = waiting.pop()
        if card.get("card_type") in (9, "9") or member(card, "mblog"):
            yield member(card, "mblog")
        waiting += objects(card.get("card_group"))[::-1]


def _following(request: WeiboRequest, info: Json, has_posts: bool) -> Address | None:
    address = request.address
    if address.query.get("containerid", "").startswith(_SEARCHES):
        return address.next_page() if has_posts else None
    if info.get("since_id") or "since_id" in address.query:
        return request.after("since_id", info.get("since_id"))
    stated = count_in(info, "page") or 0  # older timelines number their pages
    return address.changed(page=stated) if has_posts and stated > address.page else None


def parse_hot_list(request: WeiboRequest, payload: Json) -> Parsed:
    entries = [
        item for item in list_in(member(payload, "data"), "realtime") if not item.get("is_ad")
    ]
    # `word_scheme` is the topic as it is searched for, with the marks of a hashtag if it is one.
    return _topics(request, [entry.get("word_scheme") or entry.get("word") for entry in entries])


def _topics(request: WeiboRequest, ranked: Iterable[object]) -> Parsed:
    searches = [
        request.link(request.routes.search(topic), Branch.TOPIC.of(topic))
        for topic in map(read_text, ranked)
        if 0 < len(topic) <= _LONGEST_TOPIC
    ]
    return Parsed(requests=searches) if searches else EMPTY_HOT_LIST


def parse_ajax_timeline(request: WeiboRequest, payload: Json) -> Parsed:
    data = member(payload, "data")
    posts = list_in(data, "list")
    following = request.after("since_id", data.get("since_id")) if posts else None
    return listed_posts(request, posts, following.next_page() if following else None)


def parse_ajax_reposts(request: WeiboRequest, payload: Json) -> Parsed:
    posts = list_in(payload, "data")
    return listed_posts(request, posts, request.address.next_page() if posts else None)


def parse_mobile_reposts(request: WeiboRequest, payload: Json) -> Parsed:
    data = member(payload, "data")
    return listed_posts(request, list_in(data, "data"), _next_numbered_page(request, data))


def parse_api_posts(request: WeiboRequest, payload: Json) -> Parsed:
    are_reposts = request.address.endpoint is Endpoint.API_REPOSTS
    posts = list_in(payload, "reposts" if are_reposts else "statuses")
    return listed_posts(request, posts, _next_api_page(request, payload, posts))


def _next_numbered_page(request: WeiboRequest, data: Json) -> Address | None:
    return (
        request.address.next_page() if request.address.page < (count_in(data, "max") or 0) else None
    )


def _next_api_page(request: WeiboRequest, payload: Json, items: list[Json]) -> Address | None:
    """Pages by id, since new posts shift numbered pages. `max_id` includes the id that it names."""
    last = read_text(items[-1].get("id")) if items else ""
    if payload.get("next_cursor") == 0 or not (last.isdecimal() and len(last) <= 20):
        return None
    return request.after("max_id", int(last) - 1)


def parse_comments(request: WeiboRequest, payload: Json) -> Parsed:
    """Parses comments that are paged by a cursor. A page may be empty and still have one."""
    data = member(payload, "data") or payload
    following = request.after("max_id", data.get("max_id"))
    if following and (kind := count_in(data, "max_id_type")) is not None:
        following = following.changed(max_id_type=kind)
    return _listed_comments(request, list_in(data, "data"), following)


def parse_latest_comments(request: WeiboRequest, payload: Json) -> Parsed:
    data = member(payload, "data")
    comments = objects(data.get("hot_data")) + list_in(data, "data")
    return _listed_comments(request, comments, _next_numbered_page(request, data))


def parse_api_comments(request: WeiboRequest, payload: Json) -> Parsed:
    comments = list_in(payload, "comments")
    return _listed_comments(request, comments, _next_api_page(request, payload, comments))


def _listed_comments(
    request: WeiboRequest, comments: list[Json], following: Address | None
) -> Parsed:
    shown = {read_text(item.get("id")): objects(item.get("comments")) for item in comments}
    # Replies go first, so that the page's last documents tell how far back the list has come.
    items = [reply for replies in shown.values() for reply in replies] + comments
    parsed = listed(request, items, lambda item: _read_comment(request, item), following)
    parsed.requests.extend(
        request.link(request.routes.replies(comment.id), Branch.REPLIES.of(comment.id))
        for comment in parsed.documents
        if comment.id in shown and (comment.comments or 0) > len(shown[comment.id])
    )
    return parsed


def _read_comment(request: WeiboRequest, item: Json) -> Document:
    """A comment seldom names its subject, so it quotes the post, for the watches to match."""
    comment = read_post(item, request.fetched_at, plain=request.routes.via == "api")
    post, query = request.context.post, request.address.query
    mid = None if query.get("fetch_level") == "1" else read_mid(query.get("id", ""))
    link = post.url if post else link_to(mid) if mid else ""
    root = post.id if post else str(mid or "")
    return replace(
        comment,
        quoted=post.text if post else "",
        url=link and f"{link}?cid={comment.id}",
        parent_id=_answered(item, comment.id) or root,
        root_id=root,
    )


def _answered(item: Json, own_id: str) -> str:
    """The comment that a reply answers. Weibo's `rootid` is the first comment of its branch."""
    stated = member(item, "reply_comment").get("id"), item.get("reply_id"), item.get("rootid")
    mids = (str(mid) for one in stated if (mid := read_mid(read_text(one))))
    return next((mid for mid in mids if mid != own_id), "")


def parse_post(request: WeiboRequest, payload: Json) -> Parsed:
    post = member(payload, "data") or payload
    if "text" not in post:
        raise UnusableError("the answer holds no post")
    found = listed_posts(request, [post], None)
    return Parsed(documents=found.documents, requests=found.requests, rejections=found.rejections)


def parse_long_text(request: WeiboRequest, payload: Json) -> Parsed:
    data = member(payload, "data")
    if text := long_text(data):
        whole = replace(
            request.context.post or _known_by_address(request),
            fetched_at=request.fetched_at,
            platform=WEIBO,
            whole=True,
            text=text,
            likes=count_in(data, "attitudes_count"),
            comments=count_in(data, "comments_count"),
            reposts=count_in(data, "reposts_count"),
        )
        return Parsed(documents=[whole])
    if "data" in payload and (not data or "longTextContent" in data or data.get("ok") == 0):
        return Parsed(Verdict.END_OF_LIST)  # the cut text stays
    raise UnusableError("the answer holds no `longTextContent`")


def _known_by_address(request: WeiboRequest) -> Document:
    """Builds the post from the URL, since a saved response names neither post nor author."""
    mid = read_mid(request.address.query.get("id", ""))
    if not mid or not (posted_at := time_of(mid)):
        raise UnusableError("a long text needs its post's number in the URL, as ?id=…")
    return Document(
        id=str(mid),
        platform=WEIBO,
        posted_at=posted_at,
        timed_by_id=True,
        text="",
        url=link_to(mid),
    )


JSON_PARSERS: dict[Endpoint, Callable[[WeiboRequest, Json], Parsed]] = {
    Endpoint.MOBILE_CARDS: parse_cards,
    Endpoint.MOBILE_POST: parse_post,
    Endpoint.MOBILE_LONG_TEXT: parse_long_text,
    Endpoint.MOBILE_COMMENTS: parse_comments,
    Endpoint.MOBILE_LATEST_COMMENTS: parse_latest_comments,
    Endpoint.MOBILE_REPLIES: parse_comments,
    Endpoint.MOBILE_REPOSTS: parse_mobile_reposts,
    Endpoint.AJAX_POST: parse_post,
    Endpoint.AJAX_LONG_TEXT: parse_long_text,
    Endpoint.AJAX_TIMELINE: parse_ajax_timeline,
    Endpoint.AJAX_COMMENTS: parse_comments,
    Endpoint.AJAX_REPOSTS: parse_ajax_reposts,
    Endpoint.AJAX_HOT_LIST: parse_hot_list,
    Endpoint.API_HOME: parse_api_posts,
    Endpoint.API_COMMENTS: parse_api_comments,
    Endpoint.API_TIMELINE: parse_api_posts,
    Endpoint.API_REPOSTS: parse_api_posts,
}
