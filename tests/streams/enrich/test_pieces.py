"""A page gives the same results whole and in pieces."""

import json
from pathlib import Path
from threading import Event

import pytest

from schemas.messages.codec import encode
from schemas.messages.pages import FetchedPage, ImportedPage
from schemas.settings.project import Settings
from streams.enrich.enricher import Arrival
from streams.enrich.pieces import joined, pieces_of
from streams.enrich.triage import EnricherSpec

SPEC = EnricherSpec(1, Settings().analysis, b"salt", frozenset(), Path())
POSTS = [
    {"id": "5139000000000002", "text": "很高兴", "created_at": "Sat Mar 01 12:00:00 +0800 2025"},
    {"id": "5139000000000001", "text": "太气人了", "created_at": "Sat Mar 01 12:00:00 +0800 2025"},
    {"id": "?", "text": "没有日期", "created_at": "soon"},
]
ROWS = ImportedPage(
    source="s",
    file="f",
    run="r",
    columns={"posted_at": "created_at"},
    lines=[2, 3, 5, 9],
    body="\n".join(["", *map(json.dumps, POSTS)]).encode(),
)
LIST = FetchedPage(
    source="s",
    layout="weibo",
    url="https://m.weibo.cn/api/container/getIndex?containerid=1076031",
    fetched_at=1_750_000_000,
    body=json.dumps(
        {"ok": 1, "data": {"cards": [{"card_type": 9, "mblog": post} for post in POSTS]}}
    ).encode(),
)


@pytest.mark.parametrize("page", [ROWS, LIST], ids=["rows", "list"])
def test_the_pieces_add_up_to_the_page(builtin, page):
    enricher, arrival = SPEC.enricher(builtin), Arrival(1, 7, 1_750_000_000, encode(page))
    pieces, whole = pieces_of(arrival, SPEC.settings, Event()), enricher.enrich(arrival)
    assert (len(pieces), len(whole.versions), len(whole.dead_letters)) == (3, 2, 1)
    assert pieces[-1][0] == whole.dead_letters[0].item
    assert joined(enricher.enrich(piece) for _, piece in pieces) == whole
