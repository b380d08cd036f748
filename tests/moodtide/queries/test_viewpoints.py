"""`viewpoints` on the real engine, through the command line."""

import pytest

from schemas.settings.watches import Watch
from streams.events.viewpoints import reading
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, START, post
from tests.support.remarks import REMARKS, REPORT, RETOLD, TAG

SAID = [text for texts in REMARKS.values() for text in texts]
ROWS = [
    *(
        post(START + 60 * n, TAG + text, author=f"a{n}", url=f"https://example.org/{n}")
        for n, text in enumerate([*SAID, REPORT, *RETOLD])
    ),
    *(post(START + 5000 + n, f"第{n}遍：今天的月亮真圆", author="one") for n in range(200)),
    post(START + 4000, "བོད་ཀྱི་ལོ་གསར།"),
]
VOICES = len(SAID) + len(RETOLD) + 1
WATCHES = (Watch(name="meat", any=("红烧肉",)),)


@pytest.fixture(scope="module")
def ask(shared_clickhouse, tmp_path_factory):
    bench = Bench(shared_clickhouse, watches=WATCHES).feed(imported(ROWS), words=())
    return Asker(bench, tmp_path_factory.mktemp("viewpoints"))


def test_the_shares_and_what_is_left_over_are_the_whole(ask):
    rows = ask.rows("viewpoints")
    assert [(row["number"], row["asks"]) for row in rows] == [(1, False), (2, False), (3, True)]
    assert [row["voices"] for row in rows] == [len(row["ids"]) for row in rows]
    assert rows[0]["all_voices"] == VOICES
    assert sum(row["share"] for row in rows) + rows[0]["left_over"] == pytest.approx(1, abs=1e-5)
    assert ask.rows("viewpoints", "--limit", 1) == rows[:1]


def test_every_figure_leads_to_its_posts(ask):
    tasty = ask.rows("viewpoints")[1]
    posts = ask.rows("viewpoints", "--posts", 2)
    assert [one["id"] for one in posts] == tasty["ids"]
    assert {one["text"] for one in posts} <= {TAG + text for text in REMARKS["tasty"]}
    by_id = {one["id"]: one for one in posts}
    for quote, id_, url in zip(*map(tasty.get, ("quotes", "quote_ids", "quote_urls")), strict=True):
        assert quote in by_id[id_]["text"]
        assert url == by_id[id_]["url"]
    assert len(ask.rows("viewpoints", "--posts", 0)) == round(tasty["left_over"] * VOICES)
    assert "this range has 3 viewpoints" in ask("viewpoints", "--posts", 4, status=1).stderr


def test_the_table_shows_each_with_its_quotations_and_what_is_left_over(ask):
    shown = ask("viewpoints").stdout
    for row in ask.rows("viewpoints"):
        assert f"{row['number']}. {row['label']}" in shown
        assert all(quote in shown for quote in row["quotes"])
    assert f"Left over: {row['left_over']:.0%}" in shown


def test_too_little_is_said_to_be_so(ask):
    assert len(ask.rows("viewpoints", "--watch", "meat")) == 1
    assert "Too little is said" in ask("viewpoints", "--watch", "meat").stderr
    assert "this range has none" in ask("viewpoints", "--kind", "news").stderr


def test_a_sample_is_told_and_is_the_same_in_any_order_of_arrival(
    ask, shared_clickhouse, tmp_path, monkeypatch
):
    backwards = Bench(shared_clickhouse, watches=WATCHES)
    backwards.feed(imported(ROWS[:9:-1]), imported(ROWS[:12]), words=())
    monkeypatch.setattr(reading, "_MOST_DOCUMENTS", 20)
    assert Asker(backwards, tmp_path).rows("viewpoints") == ask.rows("viewpoints") != []
    assert "repeatable sample" in ask("viewpoints").stderr


def test_of_a_long_range_only_slices_are_read_from_every_hour_of_the_day(ask, monkeypatch):
    slices = reading._slices((START, START + 96 * DAY), 1 / 48)
    assert sum(end - start for start, end in slices) == 2 * DAY
    assert len({start % DAY // 3600 for start, _ in slices}) == 24
    monkeypatch.setattr(reading, "_MOST_SCANNED", 150)
    done = ask("viewpoints", "--posts", 0, "--limit", 100, "--format", "jsonl")
    assert "repeatable sample" in done.stderr
    assert 0 < len(done.stdout.splitlines()) < VOICES
