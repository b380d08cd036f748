"""The messages of the `pages` log, and the dead letter that points to a bad one."""

from typing import Literal

import msgspec

from schemas.messages.codec import Decoder, Message
from schemas.messages.documents import Document
from schemas.settings.sources.sites import SiteRule

# Bounds a page's body for the fetcher, the importer, the producer, the topic and the consumer.
MAX_PAGE_BYTES = 8 * 1024 * 1024
MAX_MESSAGE_BYTES = MAX_PAGE_BYTES + 256 * 1024

# Anything else in a response's headers could be a secret.
KEPT_HEADERS = ("content-type", "etag", "last-modified")

Layout = Literal["weibo", "site_list", "site_article"]


class Remains(msgspec.Struct, frozen=True):
    """What a response held beside the documents that were erased."""

    documents: list[Document]
    rejections: list[tuple[str, str, str]]  # each with its item, reason and detail


class FetchedPage(Message, frozen=True, kw_only=True, tag="fetched-page/1"):
    """One response as it arrived, but for its secrets."""

    source: str
    layout: Layout
    url: str  # after redirects, and without tokens
    fetched_at: int  # Unix seconds, like every time in a message
    status: int = 200
    headers: dict[str, str] = msgspec.field(default_factory=dict)
    body: bytes
    # The rule at the time of the fetch, so that the page stays readable once its source is gone.
    rule: SiteRule | None = None
    context: str = ""  # its request's
    remains: Remains | None = None  # stands for the body, once `erase` has removed that


DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal[".", ","]


class Dialect(msgspec.Struct, frozen=True, kw_only=True):
    """What a row alone cannot say about its cells. Flags or the file's first rows settled it."""

    date_order: DateOrder | None = None  # of 03/04/26
    decimal_mark: DecimalMark | None = None  # of 1.000
    html: bool = False  # the texts are markup
    comments: bool = False  # a row's id or link is that of the post that the row comments on
    guarded: bool = False  # by `schemas.formats.cells.guard`
    platform: str = ""  # of the rows that name none
    numbered: bool = False  # the ids count the rows, or rows share them: not the platform's own


class ImportedPage(Message, frozen=True, kw_only=True, tag="imported-page/1"):
    """One chunk of a file's rows."""

    source: str
    file: str  # its name; in older pages its path, as `producers.importing.names` spells it
    run: str  # the same for every page of one import of one file
    columns: dict[str, str]  # our key -> the file's column, or "" for none; `a.b` is nested
    dialect: Dialect = Dialect()
    place: str = "line"  # what `lines` counts, such as "Sheet1 row"
    lines: list[int]  # where in the file each row starts
    body: bytes  # UTF-8 JSON Lines: the cells that are read, under the file's own column names


Page = FetchedPage | ImportedPage
decode_page = Decoder[Page](Page)


class DeadLetter(Message, frozen=True, kw_only=True, tag="dead-letter/1"):
    """A page, or one item on it, that gave no document. The page itself stays in the log."""

    generation: int
    partition: int
    offset: int
    arrived_at: int
    source: str
    origin: str  # a URL or a file's name
    run: str = ""  # of an imported page
    item: str  # such as "line 12"; empty when the whole page is bad
    reason: str  # a fixed phrase, to count by
    detail: str


decode_dead_letter = Decoder[DeadLetter](DeadLetter)
