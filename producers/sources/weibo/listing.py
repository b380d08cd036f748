"""What all of Weibo's lists share: items become documents, and documents lead to more requests."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from producers.sources.parsed import Parsed, Rejection, Verdict
from producers.sources.values import UnusableError
from producers.sources.weibo.context import Branch, Context, WeiboRequest
from producers.sources.weibo.endpoints import Address
from producers.sources.weibo.posts import GONE, Json, is_advertisement, objects, read_post
from schemas.messages.crawl import Request
from schemas.messages.documents import Document

QUOTED_CHARACTERS = 300  # of a post, that each of its responses carries

Item = TypeVar("Item")


def list_in(parent: Json, key: str) -> list[Json]:
    if not isinstance(parent.get(key), list):
        raise UnusableError(f"the answer has no list called `{key}`")
    return objects(parent[key])


def listed_posts(request: WeiboRequest, posts: Sequence[Json], following: Address | None) -> Parsed:
    wanted = [post for post in posts if not is_advertisement(post)]
    return listed(request, wanted, lambda post: _read(request, post), following)


def listed(
    request: WeiboRequest,
    items: Sequence[Item],
    read: Callable[[Item], Document],
    following: Address | None,
) -> Parsed:
    parsed = Parsed(Verdict.FINE if following else Verdict.END_OF_LIST)
    if following:
        parsed.requests.append(request.link(following))
    for number, item in enumerate(items, 1):
        try:
            parsed.documents.append(document := read(item))
            parsed.requests.extend(_branches(request, document))
        except UnusableError as error:
            parsed.rejections.append(Rejection(f"post {number}", error.reason, error.detail))
    faults = [rejection.reason for rejection in parsed.rejections if rejection.reason != GONE]
    if len(faults) > 1 and not parsed.documents:
        return Parsed(Verdict.UNRECOGNISED, f"none of its posts can be read: {faults[0]}")
    return parsed


def _read(request: WeiboRequest, post: Json) -> Document:
    document = read_post(post, request.fetched_at, plain=request.routes.via == "api")
    # A site that is only shaped like Weibo can say where its own posts are.
    if request.address.base and post.get("scheme") == (path := f"/detail/{document.id}"):
        document = replace(document, url=request.address.base + path)
    if not document.quoted and request.context.post:  # a list of reposts need not repeat it
        document = replace(document, quoted=request.context.post.text)
    return document


def _branches(request: WeiboRequest, post: Document) -> Iterator[Request]:
    routes, wanted = request.routes, request.context.wanted
    if not post.whole and routes.via != "api":
        address = routes.long_text(post.id)
        yield Context(post=replace(post, text="")).request(address, Branch.LONG_TEXT.of(post.id))
    subject = f"{post.text}\n{post.quoted}".strip()[:QUOTED_CHARACTERS]
    about = Context(post=replace(post, text=subject, quoted=""))
    if post.comments and Branch.COMMENTS in wanted:
        yield about.request(routes.comments(post.id), Branch.COMMENTS.of(post.id))
    if post.reposts and Branch.REPOSTS in wanted:
        yield about.request(routes.reposts(post.id), Branch.REPOSTS.of(post.id))
