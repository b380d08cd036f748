"""A post's comments, and the replies to them."""

from msgspec.structs import replace

from producers.sources.parsed import Parsed
from producers.sources.values import read_text
from producers.sources.weibo.context import Branch
from producers.sources.weibo.endpoints import Address
from producers.sources.weibo.ids import link_to
from producers.sources.weibo.listing import Asked, list_in, listed
from producers.sources.weibo.post_lists import next_api_page, next_numbered_page
from producers.sources.weibo.posts import Json, count_in, member, objects, read_post
from schemas.formats.mids import read_mid
from schemas.messages.documents import Document


def parse_comments(asked: Asked, answer: Json) -> Parsed:
    """Those that are paged by a cursor. A page may be empty and still have one."""
    data = member(answer, "data") or answer
    following = asked.after("max_id", data.get("max_id"))
    if following and (kind := count_in(data, "max_id_type")) is not None:
        following = following.changed(max_id_type=kind)
    return _listed(asked, list_in(data, "data"), following)


def parse_latest_comments(asked: Asked, answer: Json) -> Parsed:
    data = member(answer, "data")
    comments = objects(data.get("hot_data")) + list_in(data, "data")
    return _listed(asked, comments, next_numbered_page(asked, data))


def parse_api_comments(asked: Asked, answer: Json) -> Parsed:
    comments = list_in(answer, "comments")
    return _listed(asked, comments, next_api_page(asked, answer, comments))


def _listed(asked: Asked, comments: list[Json], following: Address | None) -> Parsed:
    shown = {read_text(item.get("id")): objects(item.get("comments")) for item in comments}
    # Replies go first, so that the page's last documents tell how far back the list has come.
    items = [reply for replies in shown.values() for reply in replies] + comments
    parsed = listed(asked, items, lambda item: _read(asked, item), following)
    parsed.requests.extend(
        asked.context.request(asked.routes.replies(comment.id), Branch.REPLIES.of(comment.id))
        for comment in parsed.documents
        if comment.id in shown and (comment.comments or 0) > len(shown[comment.id])
    )
    return parsed


def _read(asked: Asked, item: Json) -> Document:
    """A comment seldom names its subject, so it quotes the post, for the watches to match."""
    comment = read_post(item, asked.fetched_at, plain=asked.routes.via == "api")
    post, query = asked.context.post, asked.address.query
    mid = None if query.get("fetch_level") == "1" else read_mid(query.get("id", ""))
    link = post.url if post else link_to(mid) if mid else ""
    return replace(
        comment, quoted=post.text if post else "", url=link and f"{link}?cid={comment.id}"
    )
