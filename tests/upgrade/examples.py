"""What each frozen message in `messages/` means. An example stays for as long as its class does."""

from pathlib import Path

from schemas.messages.crawl import (
    Farewell,
    Finding,
    Heartbeat,
    Outcome,
    Report,
    Request,
    Sighting,
    Task,
    Validators,
)
from schemas.messages.health import CrawlHealth, Gap, NodeHealth, SourceHealth
from schemas.messages.ledger import LedgerEntry
from schemas.messages.notices import Notice
from schemas.messages.pages import DeadLetter, Dialect, FetchedPage, ImportedPage
from schemas.settings.sources.sites import SiteRule
from schemas.settings.watches import Watch

MESSAGES = Path(__file__).with_name("messages")

_TIME = 1_740_790_800
_URL = "https://news.example/article/1"
_RULE = SiteRule(
    article_pattern="/article/",
    list_pattern="/list/",
    title="h1",
    date="time",
    author="b",
    body="p",
    encoding="utf-8",
    force_encoding=True,
)
_MARKERS = SiteRule(
    **{
        f"{field}_{side}": f"<!--{field} {side}-->"
        for field in ("link", "title", "date", "author", "body")
        for side in ("start", "end")
    }
)
_VALIDATORS = Validators(etag='"7"', last_modified="Sat, 01 Mar 2025 00:00:00 GMT")

# No field has its default, so that a renamed one cannot pass unnoticed.
EXAMPLES = [
    FetchedPage(
        source="日报",
        layout="site_article",
        url=_URL,
        fetched_at=_TIME,
        status=203,
        headers={"content-type": "text/html; charset=utf-8"},
        body="<h1>新馆</h1><time>2025-03-01 08:00</time><b>日报</b><p>开放了</p>".encode(),
        rule=_RULE,
        context="{}",
    ),
    ImportedPage(
        source="帖子",
        file="帖子.csv",
        run="5f0c2a",
        columns={"text": "正文", "posted_at": "时间"},
        dialect=Dialect(date_order="ymd", decimal_mark=".", html=True, guarded=True),
        place="Sheet1 row",
        lines=[2],
        body='{"正文": "开放了", "时间": "2025-03-01 08:00"}\n'.encode(),
    ),
    DeadLetter(
        generation=2,
        partition=3,
        offset=41,
        arrived_at=_TIME,
        source="帖子",
        origin="帖子.csv",
        run="5f0c2a",
        item="line 3",
        reason="bad date",
        detail="'某天' is not a date",
    ),
    Notice(watch="图书馆", buckets=[_TIME, _TIME + 300]),
    Task(
        lease=7,
        node="north-1",
        start_by=12.5,
        paced=True,
        source="日报",
        url=_URL,
        layout="site_article",
        form="page=2",
        context="{}",
        validators=_VALIDATORS,
        rule=_MARKERS,
        focus=(Watch(name="图书馆", any=("新馆",), all=("开放",), none=("闭馆",)),),
        credential="reader",
        sends_token=True,
        private=True,
        partition=3,
    ),
    Heartbeat(
        node="north-1",
        name="north",
        concurrency=8,
        partition=2,
        clock=7.5,
        holding=frozenset({7}),
        renewals={"reader": 2},
    ),
    Farewell(node="north-1"),
    Report(
        node="north-1",
        lease=7,
        finding=Finding(
            Outcome.MOVED,
            reason="HTTP 302",
            links=(Request(_URL, "site_article", "page=2", "新馆", _TIME, "{}"),),
            sightings=(Sighting(_URL, _TIME, False, 3, 2, True),),
            listed_pages=47,
            validators=_VALIDATORS,
            location=_URL,
            keeps_form=True,
            retry_after=1.5,
            robots="User-agent: *",
        ),
    ),
    CrawlHealth(
        at=_TIME + 0.25,
        nodes=[NodeHealth(name="north", weight=60.0, share=0.5, pending=1, completed=9, failed=2)],
        sources=[
            SourceHealth(
                name="日报",
                state="paused",
                advice="Renew the cookie.",
                queued=4,
                pages=9,
                failed=2,
                last_page_at=_TIME,
            )
        ],
        gaps=[Gap(source="日报", starts_at=_TIME, ends_at=None, reason="login expired")],
    ),
    LedgerEntry(
        salt="0f" * 32,
        erased={"erased_ids": [(_URL,)], "erased_before": [(_TIME,)]},
        switch=2,
        withdrawn=frozenset({"run"}),
    ),
]


def tag_of(message):
    """Of a message or its class."""
    return message.__struct_config__.tag


def file_of(message):
    return MESSAGES / f"{tag_of(message).replace('/', '-')}.msgpack"
