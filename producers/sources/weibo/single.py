"""Answers about one post: the post itself, or the whole of its text."""

from msgspec.structs import replace

from producers.sources.parsed import Parsed, Verdict
from producers.sources.values import UnusableError
from producers.sources.weibo.ids import link_to, time_of
from producers.sources.weibo.listing import Asked, listed_posts
from producers.sources.weibo.posts import Json, count_in, long_text, member
from schemas.formats.mids import read_mid
from schemas.messages.documents import Document


def parse_post(asked: Asked, answer: Json) -> Parsed:
    post = member(answer, "data") or answer
    if "text" not in post:
        raise UnusableError("the answer holds no post")
    found = listed_posts(asked, [post], None)
    return Parsed(documents=found.documents, requests=found.requests, rejections=found.rejections)


def parse_long_text(asked: Asked, answer: Json) -> Parsed:
    data = member(answer, "data")
    if text := long_text(data):
        whole = replace(
            asked.context.post or _known_by_address(asked),
            fetched_at=asked.fetched_at,
            whole=True,
            text=text,
            likes=count_in(data, "attitudes_count"),
            comments=count_in(data, "comments_count"),
            reposts=count_in(data, "reposts_count"),
        )
        return Parsed(documents=[whole])
    if "data" in answer and (not data or "longTextContent" in data or data.get("ok") == 0):
        return Parsed(Verdict.END_OF_LIST)  # the cut text stays
    raise UnusableError("the answer holds no `longTextContent`")


def _known_by_address(asked: Asked) -> Document:
    """For a saved answer, which names neither its post nor the author."""
    mid = read_mid(asked.address.query.get("id", ""))
    if not mid or not (posted_at := time_of(mid)):
        raise UnusableError("a long text needs its post's number in the URL, as ?id=…")
    return Document(id=str(mid), posted_at=posted_at, timed_by_id=True, text="", url=link_to(mid))
