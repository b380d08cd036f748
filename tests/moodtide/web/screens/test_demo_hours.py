"""The demo's posts depend on the time of day, and what its page says of them must not."""

import re
from datetime import datetime

import pytest
from playwright.sync_api import expect

from moodtide.demo.settings import demo_settings
from moodtide.demo.world import World
from moodtide.project import ProjectFolder
from schemas.settings.loading import FILE_NAME
from tests.moodtide.web.api_client import served
from tests.moodtide.web.browser import chromium, watched_page
from tests.support.bench import Bench, imported
from tests.support.invented import HOUR, ZONE

FAULT = "过热|发烫|鼓包|冒烟|起火"
DEMAND = "召回|退款|退钱|退货|道歉|赔偿|说法"
MIDNIGHT = 1_790_006_400


def expect_fault_and_demand(page):
    headline, sentence = page.locator("#lead .answer"), page.locator("#lead .sentence")
    expect(headline).to_contain_text(re.compile(FAULT))
    expect(sentence).to_contain_text(re.compile(f"asking .*({DEMAND})"))
    expect(sentence).to_be_in_viewport()


def demo_bench(clickhouse, folder, now):
    (folder / FILE_NAME).write_text(demo_settings("http://127.0.0.1:1"), encoding="utf-8")
    settings = ProjectFolder.open(folder).settings
    rows = [
        {
            "id": str(post.mid),
            "posted_at": datetime.fromtimestamp(post.posted_at, ZONE).isoformat(),
            "author": post.author,
            "text": post.text,
            "quoted": post.quoted.text if post.quoted else "",
            "likes": post.likes,
        }
        for post in World(now).posts
    ]
    bench = Bench(clickhouse, now, watches=settings.watches[:1], words=settings.words)
    return bench.feed(imported(rows))


@pytest.mark.long
@pytest.mark.parametrize("hour", range(0, 24, 4))
def test_the_page_says_what_went_wrong_and_what_people_ask(shared_clickhouse, tmp_path, hour):
    bench = demo_bench(shared_clickhouse, tmp_path, MIDNIGHT + hour * HOUR + 1000)
    with (
        served(tmp_path, bench.clickhouse) as api,
        chromium() as browser,
        watched_page(browser) as page,
    ):
        page.goto(str(api.url.with_query(screen="explore")))
        expect_fault_and_demand(page)
