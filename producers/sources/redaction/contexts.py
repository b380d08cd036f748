"""A request's context, which carries a post to its comments or a feed's title to its article."""

from msgspec.structs import replace

from producers.sources.erased import Erased
from producers.sources.news.feeds import read_hint, write_hint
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
    hint = read_hint(context)
    if hint.title and (url in erased.ids or erased.is_in(hint.title)):
        return write_hint(replace(hint, title=""))
    return context


def redact_finding(finding: Finding, erased: Erased) -> Finding:
    reason = "" if erased.is_in(finding.reason) else finding.reason
    links = tuple(_redact_link(link, erased) for link in finding.links)
    return replace(finding, reason=reason, links=links)


def _redact_link(link: Request, erased: Erased) -> Request:
    label = "" if link.url in erased.ids or erased.is_in(link.label) else link.label
    return replace(link, label=label, context=redact_context(link.context, link.url, erased))
