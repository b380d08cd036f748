"""What the fixture `stored_project` holds."""

import random

from schemas.messages.health import CrawlHealth, Gap
from schemas.settings.watches import Watch
from streams.store.health import write_health
from tests.support.bench import Bench, article, imported
from tests.support.invented import DAY, START, post, story
from tests.support.texts import chatter

HOSTILE = '=HYPERLINK("x") <r>]]></r> & \x1b[2J\n第二行,"引号"'
ROWS = story(a_day=300)
FIRE = [
    post(START + 4 * DAY + 60 * n, f"#仓库起火# 消防员到了仓库，{chatter(random.Random(n))}")
    for n in range(40)
]
ODD = [imported([post(START, HOSTILE, 9999, likes=7)], "odd"), article("", source="odd")]
DOCUMENTS = len(ROWS) + len(FIRE) + len(ODD)
WATCHES = (Watch(name="phone", any=("手机",)),)


def store_project(clickhouse):
    bench = Bench(clickhouse, database=clickhouse.database, watches=WATCHES)
    bench.feed(imported(ROWS + FIRE), imported(ROWS[:40]), *ODD)
    gap = Gap(source="search", starts_at=START + DAY, ends_at=START + 2 * DAY, reason="captcha")
    write_health(bench.catalogue.database, [CrawlHealth(at=2e9, nodes=[], sources=[], gaps=[gap])])
