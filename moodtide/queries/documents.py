"""Every document, oldest first, read a portion at a time. A limit keeps the latest.

It has no bound, so it is offered only as an export and as an iterator in Python.
"""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import Emotion, Moment
from schemas.formats.folding import simplify
from schemas.settings.watches import Kind
from streams.watches.scanning import Scan


class DocumentsRequest(Request, frozen=True, kw_only=True):
    words: Annotated[bool, Meta(description="Add each document's words.")] = False


class DocumentRow(Row, frozen=True, kw_only=True):
    # The keys that `import` reads.
    id: str
    posted_at: Moment | None
    title: str
    text: str
    quoted: str
    url: str
    likes: int | None
    comments: int | None
    reposts: int | None
    region: str
    platform: str
    parent_id: str
    root_id: str
    whole: bool
    # What it works out anew.
    article: bool
    kind: Kind
    language: str
    sources: list[str]
    watches: list[str]
    hashtags: list[str]
    emotion: Emotion | None
    polarity: float | None
    joy: float | None
    anger: float | None
    sadness: float | None
    fear: float | None
    surprise: float | None
    neutral: float | None
    salience: float | None
    model: str


class SegmentedRow(DocumentRow, frozen=True, kw_only=True):
    words: str  # with a space between each two


@query(DocumentsRequest, DocumentRow, SegmentedRow)
def documents(results: Results, request: DocumentsRequest) -> Answer[DocumentRow]:
    scan = Scan(results.generation.database, request.selection, request.given_span, request.limit)
    row_type = SegmentedRow if request.words else DocumentRow

    def rows() -> Iterator[DocumentRow]:
        for row in scan.rows(DocumentRow.__struct_fields__):
            row["posted_at"] = results.moment_if_any(row["posted_at"])
            if request.words:
                text = simplify(f"{row['title']}\n{row['text']}")
                row["words"] = " ".join(results.segmenter.words(text))
            yield row_type(**row)

    return Answer(row_type, rows(), count=scan.count)
