"""Invented pages and rows, and the shortest ways to parse them."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

from producers.sources.parsing import parse
from schemas.messages.pages import FetchedPage, ImportedPage

BEIJING = ZoneInfo("Asia/Shanghai")
TIMELINE = "https://m.weibo.cn/api/container/getIndex?containerid=1076031"
SEARCH = "https://m.weibo.cn/api/container/getIndex?containerid=100103type%3D61%26q%3Dx"

# One post number in its two spellings, and the time that it holds.
MID, BID, MID_TIME = "4381312410216312", "Hy7j30UgU", "2019-06-09 16:42:22"

ARTICLE_URL = "https://news.example/a/100001.html"
PARAGRAPHS = [
    "青禾市图书馆新馆今天上午正式开放，首批读者在门外排起了长队，不少人带着孩子一起前来。",
    "馆方介绍，新馆共有藏书八十万册，设有自习室、儿童阅览区和一间可以容纳三百人的报告厅。",
    "开馆第一周不限制入馆人数，读者可以凭身份证免费办理借阅证，每次最多能够借走十本图书。",
]
ARTICLE = f"""<html><head><title>图书馆新馆开放</title>
<meta property="article:published_time" content="2026-08-19T09:30:00+08:00"></head>
<body><nav><a href="/">首页</a> <a href="/a/100002.html">地铁二号线下月开始试运行</a></nav>
<article><h1>图书馆新馆开放</h1>
<div class="byline">2026年08月19日 09:30 | 来源：<span class="by">青禾日报</span></div>
<div class="text">{"".join(f"<p>{text}</p>" for text in PARAGRAPHS)}<script>count()</script></div>
</article></body></html>"""


def at(text):
    moment = datetime.fromisoformat(text)
    return int((moment if moment.tzinfo else moment.replace(tzinfo=BEIJING)).timestamp())


NOW = at("2026-08-20 10:00")


def post(**changes):
    return {
        "id": MID,
        "bid": BID,
        "created_at": "5分钟前",
        "text": "今天天气不错",
        "user": {"id": 1, "screen_name": "小禾"},
        "attitudes_count": 3,
        "comments_count": 2,
        "reposts_count": 1,
    } | changes


def cards(*posts, **info):
    listed = [{"card_type": 9, "mblog": mblog} for mblog in posts]
    return {"ok": 1, "data": {"cards": listed, "cardlistInfo": info}}


def fetch(body, url=TIMELINE, layout="weibo", *, fetched_at=NOW, zone=BEIJING, **fields):
    if not isinstance(body, bytes):
        body = (body if isinstance(body, str) else json.dumps(body)).encode()
    page = FetchedPage(
        source="test", layout=layout, url=url, fetched_at=fetched_at, body=body, **fields
    )
    return parse(page, zone)


def row(**changes):
    return {"id": "1", "posted_at": "2026-08-19 14:30", "text": "今天天气不错"} | changes


def import_rows(*rows):
    lines = [item if isinstance(item, bytes) else json.dumps(item).encode() for item in rows]
    page = ImportedPage(
        source="test",
        file="test.jsonl",
        run="1",
        columns={},
        lines=list(range(1, len(rows) + 1)),
        body=b"\n".join(lines),
    )
    return parse(page, BEIJING)


def only(parsed):
    assert parsed.rejections == []
    (document,) = parsed.documents
    return document
