"""A document's platform, parent and root, in the store."""

from importlib.resources import files

import pytest

from moodtide.actions.replay.reenrich import versions_of
from streams.store.expired_documents import Expired
from streams.store.migrations import _run_script
from tests.support.bench import Bench, imported
from tests.support.media_crawler import TIME, WEIBO_FIRST
from tests.support.samples import MID

PLACES = "SELECT id, platform, parent_id, root_id FROM documents ORDER BY id"


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    return Bench(shared_clickhouse)


def test_the_copy_that_knows_most_wins_and_a_replay_carries_it(bench):
    row = {"platform": "douyin", "id": "douyin:comment:1", "posted_at": TIME, "text": "好"}
    copies = [row | {"root_id": 9}, row | {"root_id": 9, "parent_id": 2}, row]
    bench.write(imported([one | {"fetched_at": TIME + n} for n, one in enumerate(copies)]))
    assert bench.select(PLACES) == [
        ("douyin:comment:1", "douyin", "douyin:comment:2", "douyin:post:9")
    ]
    (carried,) = versions_of(Expired(bench.database, None).read("true"), bench._analyzer, ([], []))
    assert (carried.platform, carried.replied_id, carried.root_id) == bench.select(PLACES)[0][1:]


def test_what_the_first_release_stored_shows_what_can_be_told(bench):
    article, link = "https://a.example/1", f"https://m.weibo.cn/detail/{MID}"
    urls = {MID: link, WEIBO_FIRST: f"{link}?cid={WEIBO_FIRST}", article: article, "row-1": ""}
    bench.database.run("TRUNCATE TABLE copies")
    rows = [(TIME, id_, (1, "", "好", "", url)) for id_, url in urls.items()]
    bench.database.insert("copies", ["posted_at", "id", "content"], rows)
    script = (files("schemas") / "migrations/generation/0011_platforms.sql").read_text("utf-8")
    _run_script(bench.database, bench.catalogue.database.name, script)
    assert bench.select(PLACES) == [
        (MID, "weibo", "", ""),
        (WEIBO_FIRST, "weibo", MID, MID),
        (article, "news", "", ""),
        ("row-1", "", "", ""),
    ]
