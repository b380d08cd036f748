"""A node survives a page that ends its parser's process."""

import asyncio
from contextlib import closing
from zoneinfo import ZoneInfo

from producers.crawler.examiner import Examiner
from producers.crawler.fetcher import Response
from producers.crawler.findings import examine, unreadable
from schemas.messages.crawl import Outcome, Task
from tests.support.loopback import news
from tests.support.poison import poisoned

ZONE = ZoneInfo("Asia/Shanghai")


def task(layout):
    lease = {"lease": 1, "node": "n", "start_by": 0, "paced": False}
    return Task(**lease, source="news", url="http://127.0.0.1/article/100001", layout=layout)


def test_a_bad_page_is_kept_for_the_log_and_the_next_is_read(tmp_path, monkeypatch, caplog):
    poisoned(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "planted")
    article, bad = task("site_article"), Response(200, {}, b"POISON-segfault")
    good = Response(200, {}, news("/article/1", 1).encode())
    with closing(Examiner(ZONE)) as examiner:
        finding, page = asyncio.run(examiner.examine(article, bad, 0))
        assert asyncio.run(examiner.examine(article, good, 0)) == examine(article, good, 0, ZONE)
    assert (finding.outcome, page.body) == (Outcome.UNRECOGNISED, bad.body)
    assert "in set_off" in caplog.text


def test_no_list_rules_or_error_page_is_kept():
    for layout, status in ("site_list", 200), ("robots", 200), ("site_article", 500):
        assert unreadable(task(layout), Response(status, {}, b""), 0, "why")[1] is None
