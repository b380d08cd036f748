"""An article that runs over several pages.

The request for each page carries the pages before it. So every logged page gives the article up to
there, whatever else the log holds, and the version with the most pages outranks the others.
"""

import re
from contextlib import suppress

from msgspec.structs import replace

from producers.sources.news.article_page import SitePage
from producers.sources.news.hints import Earlier, Hint, Source, pack, read_hint, write_hint
from producers.sources.news.pagers import (
    ALL,
    Link,
    number_in,
    without_page_mark,
    without_pager,
)
from producers.sources.parsed import Parsed, Rejection
from producers.sources.values import UnusableError
from schemas.messages.crawl import Request
from schemas.messages.documents import Document

MAX_PAGES = 50
MAX_CHARACTERS = 200_000  # an article goes no further than this, so its context fits a message
# Pictures may share a caption. After this many pages with nothing new, the pager is the comments'.
MAX_REPEATS = 3

_OPENING = 20  # characters by which a whole text is seen to begin with the first page


def first_part(page: SitePage, article: Document) -> Parsed:
    """For a page that was asked for as an article. Nearly always it is all of one."""
    if earliest := not page.hint.alone and page.pager.earliest():
        return Parsed(
            documents=[article], requests=[Request(earliest, "site_article", part="first")]
        )
    stem = page.pager.stem
    if not (links := page.pager.later(stem)):
        return Parsed(documents=[article])
    packed = pack([Source(page.url, page.fetched_at, page.html)])
    return _going_on(
        page.hint, Earlier(article=_begun(page), stem=stem, pages=1, packed=packed), links
    )


def later_part(page: SitePage, earlier: Earlier) -> Parsed:
    """Gives nothing if the page turns out to be another article, a list or an error."""
    sources = earlier.sources
    before = _read_again(page, sources) if sources else earlier.article
    if not _belongs(page, before, earlier.stem):
        return Parsed()
    text, rejections = "", []
    try:
        text = _text(page)
    except UnusableError as error:
        if page.rule.finds("body"):  # otherwise it is a page of pictures
            rejections.append(Rejection(f"page {earlier.pages + 1}", error.reason, error.detail))
    article = _joined(before, text, page.fetched_at, earlier.wants_all)
    is_new = article.text != before.text
    if earlier.wants_all and not is_new:
        return Parsed()
    repeats = earlier.repeats + 1 if text and not is_new else 0
    is_last = earlier.wants_all or repeats >= MAX_REPEATS
    links = [] if is_last else [one for one in page.pager.later(earlier.stem) if one.number != ALL]
    if not links and not is_last:
        links = [Link(url, 0) for url in earlier.ahead]
    own = Source(page.url, page.fetched_at, page.html, earlier.wants_all)
    packed = pack([*sources, own]) if sources and links else b""
    so_far = replace(
        earlier, article=article, pages=earlier.pages + 1, repeats=repeats, packed=packed
    )
    parsed = _going_on(page.hint, so_far, links)
    return Parsed(documents=parsed.documents, requests=parsed.requests, rejections=rejections)


def past_missing(context: str) -> Request | None:
    """Returns the request that goes on with an article, after one with this context has failed."""
    hint = read_hint(context)
    if not (earlier := hint.earlier) or not earlier.ahead:
        return None
    has_hole = earlier.has_hole or not earlier.wants_all
    rest = replace(earlier, ahead=earlier.ahead[1:], wants_all=False, has_hole=has_hole)
    return _request(earlier.ahead[0], hint, rest)


def alone(context: str) -> str:
    """The context for a page that looked like a later one, and that no article has taken in."""
    return write_hint(replace(read_hint(context), alone=True))


def _going_on(hint: Hint, so_far: Earlier, links: list[Link]) -> Parsed:
    """A version that lacks pages is not whole, so a revisit never replaces one that has them."""
    article = replace(so_far.article, whole=not links and not so_far.has_hole)
    if not links or so_far.pages >= MAX_PAGES or len(article.text) > MAX_CHARACTERS:
        return Parsed(documents=[article])
    ahead = tuple(link.url for link in links[1:MAX_PAGES])
    earlier = replace(so_far, wants_all=links[0].number == ALL, ahead=ahead)
    return Parsed(documents=[article], requests=[_request(links[0].url, hint, earlier)])


def _request(url: str, hint: Hint, earlier: Earlier) -> Request:
    context = write_hint(replace(hint, earlier=earlier))
    return Request(url, "site_article", context=context, part="next")


def _begun(page: SitePage) -> Document:
    article = page.article(dated=True)
    text = without_pager(article.text) or article.text
    return replace(article, title=without_page_mark(article.title), text=text)


def _read_again(page: SitePage, sources: list[Source]) -> Document:
    """By today's rule, which may not be the one that they were fetched under."""
    article = _begun(page.sibling(sources[0]))
    for source in sources[1:]:
        text = ""
        with suppress(UnusableError):  # its own logged page is the dead letter
            text = _text(page.sibling(source))
        article = _joined(article, text, source.fetched_at, source.is_all)
    return article


def _text(page: SitePage) -> str:
    return without_pager(page.body())


def _belongs(page: SitePage, article: Document, stem: str) -> bool:
    """It must be where it was expected, and repeat the title or lead back to an earlier page."""
    if number_in(page.url, stem) is None:
        return False
    title = _letters(article.title)
    if title and any(title in _letters(one) for one in page.titles):
        return True
    # With a byline of its own under another headline, it is the next of a series.
    is_another = page.extraction.headline and page.extraction.has_byline
    return not is_another and page.pager.earliest() is not None


def _joined(article: Document, text: str, fetched_at: int, is_all: bool) -> Document:
    if is_all and article.text[:_OPENING].rstrip("….") in text and len(text) > len(article.text):
        joined = text
    else:
        # Each page may repeat a summary above its text, and credits below it.
        known, lines = {"", *article.text.split("\n")}, text.split("\n")
        new = [at for at, line in enumerate(lines) if line not in known]
        joined = "\n".join([article.text, *(lines[new[0] : new[-1] + 1] if new else ())])
    # The later fetch wins, and two pages may be fetched in one second.
    return replace(article, text=joined, fetched_at=max(fetched_at, article.fetched_at + 1))


def _letters(title: str) -> str:
    return re.sub(r"[^\w\u0f40-\u0fbc]", "", without_page_mark(title))
