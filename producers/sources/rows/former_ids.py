"""A row that was stored under a hash keeps that id, once it is known by its platform's.

A hash shows which row it was made from, so a match is never a guess. The page is given the old id
before it is logged, and a replay therefore needs nothing but the page.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from producers.sources.dates import read_time
from producers.sources.platforms.catalogue import platform_named
from producers.sources.rows.identity import WEIBO_ZONE, hashed_id
from producers.sources.rows.pages import cells_of, columns_read, texts_of
from producers.sources.rows.places import NOWHERE, Place, own_id_in, place_of
from producers.sources.values import UnusableError, read_json
from schemas.messages.pages import Dialect, ImportedPage


class Hashed(NamedTuple):
    """A stored document whose id is a hash."""

    id: str
    posted_at: int
    url: str
    text: str  # or its title, if it has none

    def was_made_from(self, own_id: str) -> bool:
        return self.id == hashed_id(own_id, self.url, self.posted_at, self.text)


class Trace(NamedTuple):
    """All that a row's hash could have been made from, whichever columns were read."""

    id: str  # by its platform
    posted_at: int
    own_ids: frozenset[str]
    urls: frozenset[str]
    texts: frozenset[str]

    def hashes(self) -> Iterator[str]:
        for own_id, url, text in product(self.own_ids, self.urls, self.texts):
            yield hashed_id(own_id, url, self.posted_at, text)

    def is_of(self, stored: Hashed) -> bool:
        """Holds too if the text has been edited since, or the link's token has changed."""
        return stored.was_made_from(own_id_in(self.id))


def link_of_posts(platform: str) -> str:
    profile = platform_named(platform)
    return profile.links.get("post", "") if profile else ""


def known_by_link(platform: str, stored: Iterable[Hashed]) -> Iterator[tuple[str, str]]:
    """Pairs the platform's id with the hash, for posts whose link holds their id."""
    for one in stored:
        own_id = one.url.removeprefix(link_of_posts(platform)).partition("?")[0]
        if one.was_made_from(own_id) or one.was_made_from(""):
            yield f"{platform}:post:{own_id}", one.id


def may_be_renamed(page: ImportedPage) -> bool:
    return bool(page.dialect.platform or "platform" in columns_read(page.columns))


def renamed(
    page: ImportedPage, former: Callable[[Collection[str]], Mapping[str, str]]
) -> ImportedPage:
    """`former` gives the hashes of those ids that have one."""
    columns, raws = columns_read(page.columns), page.body.split(b"\n")
    rows = [_placed(raw, columns, page.dialect) for raw in raws]
    if not (hashes := former({id_ for _, place in rows for id_ in place[1:] if id_})):
        return page
    for number, (cells, place) in enumerate(rows):
        if cells is None:
            continue
        if not hashes.keys().isdisjoint(place[1:]):
            ids = zip(Place._fields[1:], place[1:], strict=True)
            cells |= {key: hashes.get(id_, id_) for key, id_ in ids if id_}
        if place.id in hashes:
            _outrank_the_hashed_copy(cells)
        raws[number] = json.dumps(cells, ensure_ascii=False).encode(errors="backslashreplace")
    return replace(page, columns={}, body=b"\n".join(raws))


def _placed(
    raw: bytes, columns: dict[str, str], dialect: Dialect
) -> tuple[dict[str, object] | None, Place]:
    cells = None
    with suppress(UnusableError):
        cells = cells_of(read_json(raw), columns)
        return cells, place_of(texts_of(cells), dialect)
    return cells, NOWHERE


def _outrank_the_hashed_copy(cells: dict[str, object]) -> None:
    """That was read from fewer columns, and may state the same time of collection."""
    texts = texts_of(cells)
    if time := read_time(texts.get("fetched_at") or texts.get("posted_at", ""), WEIBO_ZONE):
        cells["fetched_at"] = time + 1
