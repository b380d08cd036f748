"""Turns the bytes of a page into versions of its documents, and dead letters. It does no I/O."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice

import xxhash
from msgspec.structs import replace

from producers.sources.parsed import Rejection
from producers.sources.rows.pages import span_of
from producers.sources.sandbox.deadline import Allow, no_limit, seconds_for
from producers.sources.sandbox.faults import Fault
from schemas.errors import BadPageError
from schemas.messages.documents import Document
from schemas.messages.pages import DeadLetter, ImportedPage, Page, decode_page
from schemas.settings.project import AnalysisSettings
from streams.emotion.series.voices import lot_of
from streams.enrich.admission import admit
from streams.enrich.analyzer import Analysis, Analyzer, Text
from streams.store.documents import Content, Count, DocumentVersion, Mood, Searched, Terms
from streams.store.imports import Receipt, id_hash

# An insert has a fixed cost, and rows in waiting take memory.
ROWS_AN_INSERT = 5000
BYTES_AN_INSERT = 4 * 1024 * 1024
# A slow scorer takes minutes over a page, so it has its time allowed a few texts at a time.
SLOW_TEXTS_A_STEP = 8
SECONDS_A_SLOW_TEXT = 10

_HASH_BITS = 30
_UNSTATED = Count(False, 0, 0)


@dataclass(frozen=True)
class Arrival:
    """A message of the `pages` log. Its time is the broker's, so a replay sees the same one."""

    partition: int
    offset: int
    arrived_at: int
    value: bytes | None


@dataclass(frozen=True)
class Enriched:
    versions: list[DocumentVersion] = field(default_factory=list)
    dead_letters: list[DeadLetter] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)

    def extend(self, other: "Enriched") -> None:
        self.versions.extend(other.versions)
        self.dead_letters.extend(other.dead_letters)
        self.receipts.extend(other.receipts)


def is_full(rows: int, size: int) -> bool:
    """Whether that many rows, from that many bytes of pages, fill an insert."""
    return rows >= ROWS_AN_INSERT or size >= BYTES_AN_INSERT


@dataclass(frozen=True)
class Enricher:
    generation: int
    settings: AnalysisSettings
    analyzer: Analyzer
    salt: bytes
    withdrawn: frozenset[str] = frozenset()  # runs of imports

    def enrich(self, arrival: Arrival) -> Enriched:
        return self.enrich_some([arrival])[1]

    def enrich_some(
        self, arrivals: Iterable[Arrival], allow: Allow = no_limit
    ) -> tuple[int, Enriched]:
        """Takes pages from the front until they fill an insert, and says how many.

        Their documents are read together, since the scorer is slow on a few at a time.
        """
        together = Enriched()
        pages: list[tuple[Arrival, str, list[Document]]] = []
        documents: list[Document] = []
        size = 0
        for arrival in arrivals:
            allow(seconds_for(len(arrival.value or b"")))
            source, admitted = self._admit(arrival, together)
            pages.append((arrival, source, admitted))
            documents += admitted
            size += len(arrival.value or b"")
            if is_full(len(documents) + len(together.dead_letters), size):
                break
        analyses = self.analyses(documents, size, allow)
        for arrival, source, admitted in pages:
            own = zip(admitted, islice(analyses, len(admitted)), strict=True)
            together.versions.extend(self._versions(own, source, arrival))
        return len(pages), together

    def give_up(self, arrival: Arrival, fault: Fault, item: str = "") -> Enriched:
        """Makes one dead letter, without parsing, of a whole page or of the piece with `item`."""
        try:
            page = decode_page(arrival.value)
        except BadPageError:
            page = None
        summary = fault.summary
        if isinstance(page, ImportedPage) and page.lines and not item:
            summary = f"{span_of(page)}: {summary}"
        letter = self._dead_letter(arrival, page, Rejection(item, fault.reason, summary))
        letter = replace(letter, detail=f"{letter.detail}\n{fault.traceback}".strip())
        receipts = [_receipt(arrival, page, [])] if isinstance(page, ImportedPage) else []
        return Enriched([], [letter], receipts)

    def analyses(self, documents: Sequence[Text], size: int, allow: Allow) -> Iterator[Analysis]:
        """`size` is that of their pages, in bytes."""
        if self.analyzer.scorer.quick:
            allow(seconds_for(size))
            yield from self.analyzer.read(documents)
            return
        for first in range(0, len(documents), SLOW_TEXTS_A_STEP):
            allow(seconds_for(size) + SLOW_TEXTS_A_STEP * SECONDS_A_SLOW_TEXT)
            yield from self.analyzer.read(documents[first : first + SLOW_TEXTS_A_STEP])

    def _admit(self, arrival: Arrival, into: Enriched) -> tuple[str, list[Document]]:
        """Returns the page's source and documents, and adds its dead letters and receipt `into`."""
        try:
            page = decode_page(arrival.value)
        except BadPageError as error:
            rejection = Rejection("", "unknown message", str(error))
            into.dead_letters.append(self._dead_letter(arrival, None, rejection))
            return "", []
        if isinstance(page, ImportedPage) and page.run in self.withdrawn:
            return page.source, []
        documents, rejections = admit(
            page, arrival.arrived_at, self.settings.zone, self.settings.rules.get(page.source)
        )
        into.dead_letters.extend(self._dead_letter(arrival, page, one) for one in rejections)
        if isinstance(page, ImportedPage):
            into.receipts.append(_receipt(arrival, page, documents))
        return page.source, documents

    def _versions(
        self, documents: Iterable[tuple[Document, Analysis]], source: str, arrival: Arrival
    ) -> list[DocumentVersion]:
        sources = [source]
        pages = [arrival.partition], [arrival.offset]
        return [
            DocumentVersion(
                posted_at=document.posted_at or 0,
                id=document.id,
                content=(content := content_of(document)),
                mood=mood_of(content, analysis, self.analyzer.model),
                terms=terms_of(
                    content,
                    analysis,
                    author_hash(document.author, self.salt),
                    document.article,
                ),
                likes=count_of(document.likes, document.fetched_at),
                comments=count_of(document.comments, document.fetched_at),
                reposts=count_of(document.reposts, document.fetched_at),
                region=document.region,
                sources=sources,
                folded=searched_of(content, analysis),
                first_pages=pages,
                last_pages=pages,
                timed_by_id=document.timed_by_id,
                author_lot=lot_of(document.author),
                platform=document.platform,
                root_id=document.root_id,
                replied_id="" if document.parent_id == document.root_id else document.parent_id,
            )
            for document, analysis in documents
        ]

    def _dead_letter(self, arrival: Arrival, page: Page | None, rejection: Rejection) -> DeadLetter:
        if isinstance(page, ImportedPage):
            origin, run = page.file, page.run
        else:
            origin, run = page.url if page else "", ""
        return DeadLetter(
            generation=self.generation,
            partition=arrival.partition,
            offset=arrival.offset,
            arrived_at=arrival.arrived_at,
            source=page.source[:100] if page else "",
            origin=origin[:2000],
            run=run[:100],
            item=rejection.item[:2000],
            reason=str(rejection.reason),
            detail=rejection.detail[:500],
        )


def _receipt(arrival: Arrival, page: ImportedPage, documents: list[Document]) -> Receipt:
    hashes = [id_hash(document.id) for document in documents]
    place = arrival.partition, arrival.offset
    return Receipt(page.file, page.run, *place, page.source, arrival.arrived_at, hashes)


def content_of(document: Document) -> Content:
    """The copy of the greatest precedence wins: whole, fetched last, with an author, by its hash.

    An exported copy has no author, and must not replace the one that it came from.
    """
    parts = (document.title, document.text, document.quoted, document.url)
    digest = xxhash.xxh3_64_intdigest("\0".join((*parts, document.author)).encode())
    rank = document.whole << 33 | document.fetched_at << 1 | bool(document.author)
    return Content(rank << _HASH_BITS | digest >> 64 - _HASH_BITS, *parts)


def mood_of(content: Content, analysis: Analysis, model: str) -> Mood:
    about = (content.precedence, analysis.kind, analysis.language, (), model)
    if score := analysis.score:
        return Mood(*about, True, score.emotion or "", score.polarity, score.shares or ())
    return Mood(*about, False, "", 0, ())


def terms_of(content: Content, analysis: Analysis, author: int, article: bool) -> Terms:
    return Terms(
        content.precedence,
        analysis.title_cut,
        analysis.body_cut,
        analysis.hashtags,
        author,
        article,
    )


def searched_of(content: Content, analysis: Analysis) -> Searched:
    return Searched(content.precedence, analysis.kind, *analysis.folded)


def count_of(value: int | None, fetched_at: int) -> Count:
    return _UNSTATED if value is None else Count(True, fetched_at, value)


def author_hash(author: str, salt: bytes) -> int:
    """0 where the author is unknown."""
    if not author:
        return 0
    return int.from_bytes(blake2b(author.encode(), key=salt, digest_size=8).digest())
