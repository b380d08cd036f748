"""Parses a page, and rejects it or those of its documents that cannot be right."""

from zoneinfo import ZoneInfo

from producers.sources.parsed import Rejection
from producers.sources.parsing import parse
from producers.sources.rows.pages import in_the_future, parse_rows
from schemas.messages.documents import Document
from schemas.messages.pages import MAX_PAGE_BYTES, ImportedPage, Page
from schemas.settings.sources.sites import SiteRule

# Clocks differ a little. A time later than this after the page's arrival is wrong.
FUTURE_SECONDS = 15 * 60


def admit(
    page: Page, arrived_at: int, zone: ZoneInfo, rule: SiteRule | None = None
) -> tuple[list[Document], list[Rejection]]:
    if len(page.body) > MAX_PAGE_BYTES:
        detail = f"{len(page.body):,} bytes, and the limit is {MAX_PAGE_BYTES:,}"
        return [], [Rejection("", "page too large", detail)]
    latest = arrived_at + FUTURE_SECONDS
    if isinstance(page, ImportedPage):  # whose rejections name their lines
        parsed = parse_rows(page, zone, latest)
        return parsed.documents, parsed.rejections
    parsed = parse(page, zone, rule)
    if not parsed.verdict.usable:
        return [], [Rejection("", parsed.verdict, parsed.detail)]
    documents, rejections = [], list(parsed.rejections)
    for document in parsed.documents:
        if error := in_the_future(document, latest, zone):
            rejections.append(Rejection(f"document {document.id}", error.reason, error.detail))
        else:
            documents.append(document)
    return documents, rejections
