"""A page without what has been erased. Its other documents parse as they did."""

import html
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from producers.sources.erased import Erased, digests_of
from producers.sources.markup import decode_body
from producers.sources.news.hints import read_hint
from producers.sources.parsed import Parsed, Verdict
from producers.sources.parsing import parse
from producers.sources.redaction.contexts import is_part_of, redact_context
from producers.sources.redaction.rows import redact_rows, without_markup
from producers.sources.urls import canonical_url
from producers.sources.values import UnusableError
from producers.sources.weibo.context import read_context
from schemas.messages.pages import FetchedPage, ImportedPage, Page, Remains
from schemas.settings.project import AnalysisSettings
from schemas.settings.sources.sites import SiteRule

UNREAD = "erased before it could be read"

_MID = re.compile(r"(?<!\d)\d{10,20}(?!\d)")
_LIST_OF_OTHERS = re.compile("comment|repost", re.IGNORECASE)
# No encoding that a site may use has these bytes inside another character.
_BETWEEN_STRINGS = r"""([<>"'\n])"""
_UNREADABLE = Parsed(Verdict.UNRECOGNISED)


@dataclass(frozen=True)
class Redactor:
    """`readable` is false for a page that is a dead letter, which might hang the parser again."""

    erased: Erased
    settings: AnalysisSettings

    def digests_in(self, page: Page, readable: bool = True) -> Iterator[int]:
        """Of this page's copies of erased documents, which may be cut short or since edited."""
        if isinstance(page, ImportedPage) and not readable:
            page, readable = without_markup(page), True
        documents = list(self._parse(page, readable).documents)
        if isinstance(page, FetchedPage) and (post := read_context(page.context).post):
            documents.append(post)
        for document in documents:
            if self.erased.covers(document.id, document.posted_at):
                yield from digests_of(document.title, document.text)

    def redact(self, page: Page, readable: bool = True) -> tuple[Page, list[str]]:
        """Returns the page, and the items of it whose dead letters may quote what it has lost."""
        if isinstance(page, ImportedPage):
            return redact_rows(page, self.erased, self.settings.zone, readable)
        parsed, erased = self._parse(page, readable), self.erased
        left = [
            erased.unquoted(d) for d in parsed.documents if not erased.covers(d.id, d.posted_at)
        ]
        if left == parsed.documents and not is_part_of(read_hint(page.context), erased):
            if self._is_anothers_unread(page, parsed):
                context = redact_context(page.context, page.url, erased)
                return (page if context == page.context else replace(page, context=context)), []
            if not self._has_traces(page, parsed):
                return page, []
            if mended := self._without_headlines(page, parsed):
                return mended, []
        # A response repeats a text in many fields and spellings, so none of it is kept.
        rejections = [(one.item, one.reason, "") for one in parsed.rejections]
        remains = Remains(left, rejections if parsed.verdict.usable else [("", UNREAD, "")])
        redacted = replace(page, body=b"", headers={}, context="", remains=remains)
        return redacted, [item for item, *_ in remains.rejections]

    def is_pending(self, left: Page, readable: bool = True) -> bool:
        """Whether a page that `redact` has returned may still hold an erased text."""
        parsed = self._parse(left, readable)
        if isinstance(left, ImportedPage):
            is_unread = bool(parsed.rejections) or not parsed.verdict.usable
            return is_unread and self.erased.is_in(left.body.decode(errors="replace"))
        return self._is_anothers_unread(left, parsed) and self._has_traces(left, parsed)

    def _without_headlines(self, page: FetchedPage, parsed: Parsed) -> FetchedPage | None:
        """Another's article keeps its body, for a mended rule, if the text can be cut out of it."""
        if page.layout != "site_article" or not parsed.documents:
            return None
        erased = self.erased
        raws = re.split(_BETWEEN_STRINGS.encode(), page.body)
        texts = [html.unescape(one).strip() for one in re.split(_BETWEEN_STRINGS, self._text(page))]
        if len(raws) != len(texts):
            return None

        def without(gone: Set[str]) -> FetchedPage:
            body = b"".join(raw for raw, text in zip(raws, texts, strict=True) if text not in gone)
            return replace(page, body=body, context=redact_context(page.context, page.url, erased))

        strings = set(texts) - {""}
        whole = {text for text in strings if not erased.quotation(text) and erased.is_in(text)}
        if self._has_traces(without(whole), parsed):  # in pieces, of which some could be missed
            return None
        teasers = {text for text in strings if erased.is_in(f"{text}…")}
        own = "\n".join(f"{one.title}\n{one.text}" for one in parsed.documents)
        left = without({text for text in whole | teasers if text not in own})
        if left == page:
            return page
        return left if self._parse(left, True).documents == parsed.documents else None

    def _is_anothers_unread(self, page: FetchedPage, parsed: Parsed) -> bool:
        """Its body is the only copy of what a mended rule may yet read."""
        is_empty_article = page.layout == "site_article" and not parsed.documents
        if parsed.verdict.usable and not parsed.rejections and not is_empty_article:
            return False
        if page.layout != "weibo":
            return canonical_url(page.url) not in self.erased.ids
        is_named = not self.erased.ids.isdisjoint(_MID.findall(page.url))
        return not is_named or bool(_LIST_OF_OTHERS.search(page.url))

    def _parse(self, page: Page, readable: bool) -> Parsed:
        if readable or (isinstance(page, FetchedPage) and page.remains):
            with suppress(Exception):  # a page that crashes the parser is a dead letter
                return parse(page, self.settings.zone, self.settings.rules.get(page.source))
        return _UNREADABLE

    def _has_traces(self, page: FetchedPage, parsed: Parsed) -> bool:
        """Outside its documents: in a post that a comment replies to, or a list of headlines."""
        erased = self.erased
        if page.remains:
            return False
        if redact_context(page.context, page.url, erased) != page.context:
            return True
        links = [canonical_url(page.url)]
        if page.layout == "site_list":  # which may reword a headline, and add a summary
            links += [request.url for request in parsed.requests]
        if not parsed.documents and not erased.ids.isdisjoint(links):
            return True
        text = self._text(page)
        if page.layout != "weibo":
            return erased.is_in(text)
        names_one = not erased.ids.isdisjoint(_MID.findall(f"{page.url} {text}"))
        return names_one or erased.is_in(text)

    def _text(self, page: FetchedPage) -> str:
        if page.layout != "weibo":
            rule = self.settings.rules.get(page.source) or page.rule or SiteRule()
            with suppress(UnusableError):
                return decode_body(page.body, rule)
        return page.body.decode(errors="replace")
