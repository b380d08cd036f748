"""The rows of an imported file."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain, repeat
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from producers.sources.dates import LATEST, read_time, without_midnight, year_first
from producers.sources.markup import element_text, post_text, read_html
from producers.sources.parsed import Parsed, Rejection
from producers.sources.platforms.catalogue import platform_named
from producers.sources.rows.identity import Identity, Row, identify, identify_as, post_under
from producers.sources.rows.places import NOWHERE, Place, place_of
from producers.sources.values import (
    MISSING,
    UnusableError,
    excerpt,
    read_count,
    read_json,
    read_text,
)
from schemas.formats.cells import unguard
from schemas.messages.documents import NEWS, WEIBO, Document
from schemas.messages.pages import Dialect, ImportedPage

TEXT_KEYS = (
    *("id", "bid", "posted_at", "time_of_day", "fetched_at"),
    *("author", "title", "text", "quoted", "url", "region"),
)
COUNT_KEYS = ("likes", "comments", "reposts")
PLACE_KEYS = ("platform", "parent_id", "root_id")
KEYS = (*TEXT_KEYS, *COUNT_KEYS, "whole", *PLACE_KEYS)

# How Weibo's pages end a text that they cut short.
_CUT_ENDING = re.compile(
    r"(?:(?:\.\.\.|…) ?(?:全文(?:： ?http\S+)?|展开)|展开(?:全文)?c)[ \u200b]*$"
)
_LONGEST_ENDING = 100
_WHOLE = dict.fromkeys(("true", "1", "1.0"), True) | dict.fromkeys(("false", "0", "0.0"), False)
_BID_LENGTH = 9
_REGION_LABEL = re.compile(r"(?:发布于|来自|IP ?属地[:：]?)\s*")
# A spreadsheet leaves 1.72E+12 of a time in milliseconds.
_NO_FETCH_TIME = re.compile(r"0|\d[.,]?\d*e\+\d\d", re.IGNORECASE)
_ABSENT = object()
_NESTED = (list, dict)
_TEXT_KEYS = frozenset((*TEXT_KEYS, *PLACE_KEYS))
# Unlike msgspec, it keeps NaN and half an emoji, as `read_json` does.
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

_ACCENTED = re.compile("[A-Za-z][\u0300-\u036f]{1,4}")
# weibo.cn ends a post with the links to its pictures.
_PICTURE_LINKS = re.compile(r"(?:\xa0\[组图共\d\d?张\])?\xa0原图$")
# weiboSpider writes a repost and its original into one cell.
_REPOST = re.compile(r"(?:转发理由[:：])?(.*?)(?:\n原始用户: [^\n]*)?\n转发内容: ?(.*)", re.DOTALL)


def parse_rows(page: ImportedPage, zone: ZoneInfo, latest: int = LATEST) -> Parsed:
    """A row dated after `latest` is rejected."""
    columns = columns_read(page.columns)
    parsed = Parsed()
    for line, raw in _rows(page):
        try:
            cells = cells_of(read_json(raw), columns)
            if page.dialect.guarded:
                cells = {key: unguard(str(cell)) for key, cell in cells.items()}
            document = _document(cells, page.dialect, zone)
            if error := in_the_future(document, latest, zone):
                raise error
            parsed.documents.append(document)
        except UnusableError as error:
            parsed.rejections.append(Rejection(f"{page.place} {line}", error.reason, error.detail))
    return parsed


def single_rows(page: ImportedPage) -> list[tuple[str, ImportedPage]]:
    """Each row's item, such as "line 12", and a page of that row alone."""
    return [
        (f"{page.place} {line}", replace(page, lines=[] if line == "?" else [int(line)], body=raw))
        for line, raw in _rows(page)
    ]


def span_of(page: ImportedPage) -> str:
    """Names the rows of a page that has some, which also tells a file's pages apart."""
    return f"{page.place} {page.lines[0]} to {page.lines[-1]}"


def _rows(page: ImportedPage) -> Iterator[tuple[int | str, bytes]]:
    lines: Iterator[int | str] = chain(page.lines, repeat("?"))
    for line, raw in zip(lines, page.body.split(b"\n"), strict=False):
        if raw and not raw.isspace():
            yield line, raw


def in_the_future(document: Document, latest: int, zone: ZoneInfo) -> UnusableError | None:
    if document.posted_at and document.posted_at > latest:
        stated = datetime.fromtimestamp(document.posted_at, zone).isoformat()
        return UnusableError("date in the future", stated)
    return None


def columns_read(mapped: dict[str, str]) -> dict[str, str]:
    """The column for each key. One that the first rows lack may still turn up, under its name.

    That does not go for a place: the first release logged every column, and its ids must stay.
    """
    taken = {*mapped.values(), *(PLACE_KEYS if mapped else ())}
    named = {key: key for key in KEYS if key not in taken} | mapped
    return {key: column for key, column in named.items() if column}


def narrowed(row: Any, columns: dict[str, str]) -> bytes:
    """The row with nothing but what is read of it. It gives the same document, or rejection."""
    kept = {
        # Of a list or an object, nothing is read but that it is one.
        columns[key]: type(cell)() if isinstance(cell, _NESTED) else cell
        for key, cell in cells_of(row, columns).items()
    }
    if float not in map(type, kept.values()):
        with suppress(UnicodeEncodeError):
            return msgspec.json.encode(kept)  # the same bytes, several times as fast
    return _as_json(kept).encode(errors="backslashreplace")


def cells_of(row: Any, columns: dict[str, str]) -> dict[str, object]:
    """Returns the row's cells under our keys, without the keys that it lacks."""
    if not isinstance(row, dict):
        held = "a list" if isinstance(row, list) else "a single value"  # which is in no column
        raise UnusableError("not a JSON object", f"the line holds {held}")
    cells = {}
    for key, column in columns.items():
        if column in row:
            cells[key] = row[column]
        elif "." in column and (cell := _nested(row, column)) is not _ABSENT:
            cells[key] = cell
    return cells


def _nested(value: object, path: str) -> object:
    for step in path.split("."):
        value = value.get(step, _ABSENT) if isinstance(value, dict) else _ABSENT
    return value


def _document(cells: dict[str, object], dialect: Dialect, zone: ZoneInfo) -> Document:
    if isinstance(cells.get("text"), _NESTED):
        raise UnusableError("no text", f"it is {excerpt(cells['text'])}, not a string")
    texts = texts_of(cells)
    cell = texts.get
    title, text, quoted = cell("title", ""), cell("text", ""), cell("quoted", "")
    if "text" not in cells and not title:
        raise UnusableError("no text", "the row has neither a text nor a title")
    row, author, region = row_of(texts, dialect), cell("author", ""), cell("region", "")
    fetched_at = _fetch_time(row.fetched_at, zone)
    is_placed = dialect.platform or "platform" in texts or "root_id" in texts or cell("parent_id")
    place = place_of(texts, dialect) if is_placed else NOWHERE
    identity = _identity(row, place, dialect, zone)
    post = post_under(identity, row, dialect.comments)
    is_weibo = identity.weibo or post
    if is_weibo and place.root_id:  # its column `platform` may have named a phone
        place = place_of(texts | {"platform": WEIBO}, dialect)
    platform = WEIBO if is_weibo else NEWS if identity.crawled_article else place.platform
    profile = platform_named(platform) if is_placed else None
    # A row that says whether it is whole is Moodtide's own, and comes back as it was.
    whole = _WHOLE.get(str(cells["whole"]).strip().lower()) if "whole" in cells else None
    if whole is None:
        title, text, quoted, author = _with_accents_joined(title, text, quoted, author)
    if dialect.html:
        title, text, quoted = (_from_markup(part, identity.weibo) for part in (title, text, quoted))
    if profile and whole is None:
        title, text = profile.respelt(title), profile.respelt(text)
    # Only the collectors of weibo.cn know a post by its bid alone.
    if identity.weibo and len(row.id) == _BID_LENGTH:
        text, original = _from_weibo_cn(text, author)
        quoted = quoted or original
    lacks_link = whole is not None and cell("url") == ""  # as a comment may
    # A spreadsheet leaves this of a text that it took for a formula, even of an exported one.
    if text == "#NAME?":
        text, whole = "", False
    elif whole is None:
        whole = not (identity.weibo and _is_cut_short(text))
    return Document(
        id=identity.id,
        platform=platform,
        parent_id=place.parent_id or post,
        root_id=post or place.root_id,
        posted_at=identity.posted_at,
        timed_by_id=identity.timed_by_id,
        fetched_at=fetched_at,
        article=identity.crawled_article or (bool(title) and not (is_weibo or profile)),
        whole=whole,
        author=author,
        title=title,
        text=text,
        quoted=quoted,
        url="" if lacks_link else identity.url,
        region=_without_label(region) if region else "",
        likes=_count(cells, "likes", dialect) if "likes" in cells else None,
        comments=_count(cells, "comments", dialect) if "comments" in cells else None,
        reposts=_count(cells, "reposts", dialect) if "reposts" in cells else None,
    )


def row_of(texts: dict[str, str], dialect: Dialect) -> Row:
    cell, (date, fetched) = texts.get, _dates(texts, dialect)
    said = cell("text") or cell("title", "")
    return Row(cell("id", ""), cell("bid", ""), cell("url", ""), date, said, fetched)


def _identity(row: Row, place: Place, dialect: Dialect, zone: ZoneInfo) -> Identity:
    """A column called `platform` may name a phone, so only a known name rules out a mid."""
    if place.id and platform_named(place.platform):
        return identify_as(place.id, row, zone)
    found = identify(row, zone, dialect.comments)
    is_hash = place.id and not (found.weibo or found.crawled_article)
    return replace(found, id=place.id) if is_hash else found


def _without_label(region: str) -> str:
    return region[label.end() :] if (label := _REGION_LABEL.match(region)) else region


def _is_cut_short(text: str) -> bool:
    ending = text[-_LONGEST_ENDING:]
    return ("全文" in ending or "展开" in ending) and bool(_CUT_ENDING.search(ending))


def texts_of(cells: dict[str, object]) -> dict[str, str]:
    """Blanks missing values such as `NULL`, except in the text, since a post may say that."""
    return {
        key: "" if (text := read_text(value)) in MISSING and key != "text" else text
        for key, value in cells.items()
        if key in _TEXT_KEYS
    }


def _dates(texts: dict[str, str], dialect: Dialect) -> tuple[str, str]:
    """When it was posted and when fetched, each as one text with its year first."""
    date, fetched = texts.get("posted_at", ""), texts.get("fetched_at", "")
    if clock := texts.get("time_of_day"):
        date = f"{without_midnight(date)} {clock}".strip()
    if fetched and _NO_FETCH_TIME.fullmatch(fetched):
        fetched = ""
    order = dialect.date_order
    return (year_first(date, order), year_first(fetched, order)) if order else (date, fetched)


def _count(cells: dict[str, object], key: str, dialect: Dialect) -> int | None:
    try:
        return read_count(cells[key], dialect.decimal_mark)
    except UnusableError as error:
        advice = f"mend it, or do without the column by --map {key}="
        if error.reason == "ambiguous count":
            advice = "give --decimal-mark , if the point marks thousands, or else --decimal-mark ."
        raise UnusableError(error.reason, f"{key} is {error.detail}: {advice}") from error


def _fetch_time(text: str, zone: ZoneInfo) -> int:
    if not text:
        return 0
    if (fetched_at := read_time(text, zone)) is None:
        raise UnusableError(
            "unreadable date",
            f"fetched_at is {excerpt(text)}: give --date-order if it is ambiguous, "
            "or do without it by --map fetched_at=",
        )
    return fetched_at


def _with_accents_joined(*texts: str) -> tuple[str, ...]:
    """A Mac may save é as two characters. Other scripts stay, since NFC respells Tibetan."""
    if unicodedata.is_normalized("NFC", "\n".join(texts)):
        return texts
    return tuple(
        _ACCENTED.sub(lambda found: unicodedata.normalize("NFC", found[0]), text) for text in texts
    )


def _from_markup(markup: str, weibo: bool) -> str:
    if weibo:
        return post_text(markup)
    body = read_html(f"<body>{markup}").body
    return element_text(body) if body else ""


def _from_weibo_cn(text: str, author: str) -> tuple[str, str]:
    """A post as that site shows it, parted into its own words and those that it quotes."""
    if author:
        text = text.removeprefix(f"{author}:")
    repost = _REPOST.fullmatch(text) if "\n转发内容:" in text else None
    own, quoted = repost.groups() if repost else (text, "")
    return _bare(own), _bare(quoted)


def _bare(text: str) -> str:
    return _PICTURE_LINKS.sub("", text.strip()).strip()
