"""A good page of each kind. If one of them fails, the code is at fault, and no page is."""

import json

from producers.sources.rows.guarded import SPECIMEN
from schemas.messages.codec import encode
from schemas.messages.documents import Document
from schemas.messages.pages import FetchedPage
from streams.enrich.enricher import Arrival

_ARRIVED_AT = 1_750_000_000
_TEXT = "图书馆的新馆今天开放，首批读者一早就在门口排起了长队，大家都很高兴。"
_POST = {"id": "5139000000000000", "text": _TEXT, "created_at": "Sat Mar 01 12:00:00 +0800 2025"}
_ARTICLE = f"<html><body><h1>新馆开放</h1><div>2025-03-01 12:00</div>{f'<p>{_TEXT}</p>' * 8}</body>"

_PAGES = (
    SPECIMEN,
    FetchedPage(
        source="specimen",
        layout="weibo",
        url=f"https://m.weibo.cn/statuses/show?id={_POST['id']}",
        fetched_at=_ARRIVED_AT,
        body=json.dumps({"ok": 1, "data": _POST}).encode(),
    ),
    FetchedPage(
        source="specimen",
        layout="site_article",
        url="https://news.example.org/a/100001.html",
        fetched_at=_ARRIVED_AT,
        body=_ARTICLE.encode(),
    ),
)
SPECIMENS = [Arrival(0, 0, _ARRIVED_AT, encode(page)) for page in _PAGES]
SPECIMEN_DOCUMENT = Document(id="specimen", posted_at=_ARRIVED_AT, text=_TEXT)
