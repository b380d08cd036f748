"""A request's context, which carries a post to its comments or an article to its next page."""

from msgspec.structs import replace

from producers.sources.erased import Erased
from producers.sources.news.hints import Earlier, Hint, read_hint, write_hint
from producers.sources.weibo.context import read_context
from schemas.messages.crawl import Finding, Request


def redact_context(context: str, url: str, erased: Erased) -> str:
    weibo = read_context(context)
    if post := weibo.post:
        text, quoted = erased.quotation(post.text, joined=True), erased.quotation(post.quoted)
        left = replace(post, text=text, quoted=quoted)
        if erased.covers(post.id, post.posted_at):
            left = replace(left, author="", region="", text="", quoted="")
        return context if left == post else replace(weibo, post=left).encoded
    kept = hint = read_hint(context)
    if hint.earlier:
        kept = replace(kept, earlier=_redact_earlier(hint.earlier, erased))
    if hint.title and (url in erased.ids or erased.is_in(hint.title) or is_part_of(hint, erased)):
        kept = replace(kept, title="")
    return context if kept == hint else write_hint(kept)


def is_part_of(hint: Hint, erased: Erased) -> bool:
    """Whether the page with this hint goes on with an erased article."""
    article = hint.earlier and hint.earlier.article
    return bool(article and erased.covers(article.id, article.posted_at))


def _redact_earlier(earlier: Earlier, erased: Erased) -> Earlier:
    """The id stays, so that a page which is already on its way is known when it comes."""
    article = earlier.article
    if erased.covers(article.id, article.posted_at):
        blank = replace(article, author="", title="", text="")
        return replace(earlier, article=blank, packed=b"", ahead=())
    has_traces = any(erased.is_in(source.html) for source in earlier.sources)
    packed = b"" if has_traces else earlier.packed
    return replace(earlier, article=erased.unquoted(article), packed=packed)


def redact_finding(finding: Finding, erased: Erased) -> Finding:
    reason = "" if erased.is_in(finding.reason) else finding.reason
    links = tuple(_redact_link(link, erased) for link in finding.links)
    return replace(finding, reason=reason, links=links)


def _redact_link(link: Request, erased: Erased) -> Request:
    label = "" if link.url in erased.ids or erased.is_in(link.label) else link.label
    return replace(link, label=label, context=redact_context(link.context, link.url, erased))
