"""Cuts a page into pages of one row or document each, and joins what comes of them."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from threading import Event

from msgspec import structs

from producers.sources.parsed import Rejection
from producers.sources.rows.pages import single_rows
from producers.sources.sandbox.deadline import Allow, seconds_for
from producers.sources.sandbox.faults import Fault
from producers.sources.sandbox.parent import Sandbox
from schemas.errors import BadPageError
from schemas.messages.codec import encode
from schemas.messages.documents import Document
from schemas.messages.pages import FetchedPage, ImportedPage, Page, Remains, decode_page
from schemas.settings.project import AnalysisSettings
from streams.enrich.admission import admit
from streams.enrich.enricher import Arrival, Enriched

Admitted = tuple[list[Document], list[Rejection]]


def pieces_of(
    arrival: Arrival, settings: AnalysisSettings, stop: Event
) -> list[tuple[str, Arrival]]:
    """Each comes with its item. A response that its parser fails on has no pieces."""
    try:
        page = decode_page(arrival.value)
    except BadPageError:
        return []
    pages: Iterable[tuple[str, Page]] = ()
    if isinstance(page, ImportedPage):
        pages = single_rows(page)
    else:
        with closing(Sandbox(partial(_make, settings, arrival.arrived_at), stop)) as sandbox:
            if not isinstance(admitted := sandbox.call(page), Fault):
                pages = _single_items(page, *admitted)
    return [(item, replace(arrival, value=encode(one))) for item, one in pages]


def joined(pieces: Iterable[Enriched]) -> Enriched:
    """An imported page has one receipt."""
    together = Enriched()
    for piece in pieces:
        together.extend(piece)
    documents = [one for receipt in together.receipts for one in receipt.documents]
    receipts = [first._replace(documents=documents) for first in together.receipts[:1]]
    return replace(together, receipts=receipts)


def _single_items(
    page: FetchedPage, documents: list[Document], rejections: list[Rejection]
) -> list[tuple[str, Page]]:
    items = [(f"document {one.id}", Remains([one], [])) for one in documents]
    items += [(one.item, Remains([], [(one.item, one.reason, one.detail)])) for one in rejections]
    return [(item, structs.replace(page, body=b"", remains=remains)) for item, remains in items]


def _make(settings: AnalysisSettings, arrived_at: int) -> Callable[[FetchedPage, Allow], Admitted]:
    def admit_in_time(page: FetchedPage, allow: Allow) -> Admitted:
        allow(seconds_for(len(page.body)))
        return admit(page, arrived_at, settings.zone, settings.rules.get(page.source))

    return admit_in_time
