"""What all of Weibo's lists share: items become documents, and documents lead to more requests."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from producers.sources.parsed import Parsed, Rejection, Verdict
from producers.sources.values import UnusableError, read_text
from producers.sources.weibo.context import Branch, Context
from producers.sources.weibo.endpoints import Address
from producers.sources.weibo.posts import GONE, Json, is_advertisement, objects, read_post
from producers.sources.weibo.routes import Routes
from schemas.messages.crawl import Request
from schemas.messages.documents import Document

QUOTED_CHARACTERS = 300  # of a post, that each of its responses carries
_LONGEST_CURSOR = 100

Item = TypeVar("Item")


@dataclass(frozen=True)
class Asked:
    """The request that a page answers."""

    address: Address
    context: Context
    fetched_at: int

    @property
    def routes(self) -> Routes:
        return Routes(self.address.base, self.address.endpoint.via)

    def after(self, key: str, stated: object) -> Address | None:
        """The page that a cursor names, unless it is the last one's, or leads nowhere."""
        cursor = read_text(stated)
        if cursor in ("", "0", self.address.query.get(key)) or len(cursor) > _LONGEST_CURSOR:
            return None
        return self.address.changed(**{key: cursor})


def list_in(parent: Json, key: str) -> list[Json]:
    if not isinstance(parent.get(key), list):
        raise UnusableError(f"the answer has no list called `{key}`")
    return objects(parent[key])


def listed_posts(asked: Asked, posts: Sequence[Json], following: Address | None) -> Parsed:
    wanted = [post for post in posts if not is_advertisement(post)]
    return listed(asked, wanted, lambda post: _read(asked, post), following)


def listed(
    asked: Asked, items: Sequence[Item], read: Callable[[Item], Document], following: Address | None
) -> Parsed:
    parsed = Parsed(Verdict.FINE if following else Verdict.END_OF_LIST)
    if following:
        parsed.requests.append(asked.context.request(following))
    for number, item in enumerate(items, 1):
        try:
            parsed.documents.append(document := read(item))
            parsed.requests.extend(_branches(asked, document))
        except UnusableError as error:
            parsed.rejections.append(Rejection(f"post {number}", error.reason, error.detail))
    faults = [rejection.reason for rejection in parsed.rejections if rejection.reason != GONE]
    if len(faults) > 1 and not parsed.documents:
        return Parsed(Verdict.UNRECOGNISED, f"none of its posts can be read: {faults[0]}")
    return parsed


def _read(asked: Asked, post: Json) -> Document:
    document = read_post(post, asked.fetched_at, plain=asked.routes.via == "api")
    # A site that is only shaped like Weibo can say where its own posts are.
    if asked.address.base and post.get("scheme") == (path := f"/detail/{document.id}"):
        document = replace(document, url=asked.address.base + path)
    if not document.quoted and asked.context.post:  # a list of reposts need not repeat it
        document = replace(document, quoted=asked.context.post.text)
    return document


def _branches(asked: Asked, post: Document) -> Iterator[Request]:
    routes, wanted = asked.routes, asked.context.wanted
    if not post.whole and routes.via != "api":
        address = routes.long_text(post.id)
        yield Context(post=replace(post, text="")).request(address, Branch.LONG_TEXT.of(post.id))
    subject = f"{post.text}\n{post.quoted}".strip()[:QUOTED_CHARACTERS]
    about = Context(post=replace(post, text=subject, quoted=""))
    if post.comments and Branch.COMMENTS in wanted:
        yield about.request(routes.comments(post.id), Branch.COMMENTS.of(post.id))
    if post.reposts and Branch.REPOSTS in wanted:
        yield about.request(routes.reposts(post.id), Branch.REPOSTS.of(post.id))
