"""A watch holds the comments of its posts, whatever the order in which anything happens."""

import random

import pytest
from msgspec.structs import replace

from benchmarks.snapshot import mismatches
from schemas.messages.codec import encode
from schemas.settings.facets import resolved
from schemas.settings.watches import Watch
from streams.emotion.series.refresh import refresh_series
from streams.enrich.enricher import Arrival
from streams.store import erasures, threads
from streams.store.clickhouse import Database
from streams.watches import inheritance
from streams.watches.changes import touched_where
from streams.watches.filling import NOT_BEGUN, next_slice, stamp
from streams.watches.membership import DocumentWriter
from tests.support.bench import NOW, Asker, Bench, imported
from tests.support.invented import DAY, HOUR, START, post

RECALL = Watch(name="recall", any=("召回",), none=("抽奖",))
WATCHES = (
    RECALL,
    Watch(name="both", all=("召回", "退款")),
    Watch(name="own", any=("召回",), own_text=True),
    Watch(name="people", any=("召回",), kind="personal"),
    Watch(name="refunds", within="recall", any=("退款",)),
    Watch(name="said", within="recall", any=("退款",), own_text=True),
    Watch(name="sourced", any=("召回",), sources=("posts",)),
)
LATER = START + 5 * DAY


def comment(under, text, serial, time=LATER):
    row = post(time, text, serial)
    return row | {"url": f"https://m.weibo.cn/detail/{under['id']}?cid={row['id']}"}


def edited(row, text):
    return row | {"text": text, "fetched_at": NOW}


TEXTS = "【青禾宣布召回充电宝】见公告", "召回了，怎么退款", "召回抽奖", "召回旧稿", "草稿", "召回"
NEWS, REFUND, LOTTERY, LEAVING, JOINING, ABSENT = (
    post(START + n, text, n) for n, text in enumerate(TEXTS)
)
POSTS = [NEWS, REFUND, LOTTERY, LEAVING, JOINING]
EDITS = [edited(LEAVING, "改谈天气"), edited(JOINING, "改谈召回")]
COMMENTS = [
    comment(under, text, serial, LATER + serial * HOUR)
    for serial, (under, text) in enumerate(
        [
            *((NEWS, text) for text in ("太离谱了", "我要退款", "顺便抽奖", "早该召回", "初稿")),
            (REFUND, "同问"),
            (LOTTERY, "选我"),
            (LOTTERY, "真的召回吗"),
            (LEAVING, "走了"),
            (JOINING, "来了"),
            (ABSENT, "没有原帖"),
        ]
    )
]
REWORDED = edited(COMMENTS[4], "二稿") | {"url": ""}  # this copy names no post
HELD = {
    "太离谱了": "people recall",
    "我要退款": "people recall refunds said",
    "顺便抽奖": "people",
    "早该召回": "own people recall",
    "二稿": "people recall",
    "同问": "both people recall refunds",
    "选我": "people",
    "真的召回吗": "own people recall",
    "走了": "",
    "来了": "people recall",
    "没有原帖": "",
}
PAGES = [
    *(imported(rows, "posts") for rows in (POSTS, EDITS)),
    *(imported(rows, "comments") for rows in (COMMENTS[::2], COMMENTS[1::2], [REWORDED])),
]


def held(bench):
    rows = bench.select("SELECT text, watches FROM documents WHERE root_id != ''")
    return {text: " ".join(watches[1:]) for text, watches in rows}


def versions(bench, rows):
    return bench._enricher.enrich(Arrival(0, 0, NOW, encode(imported(rows)))).versions


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    bench = Bench(shared_clickhouse, watches=WATCHES)
    refresh_series(bench.generation, bench.changes(bench.write(*PAGES)))
    return bench


def test_each_setting_of_a_watch_means_what_the_manual_says_for_a_comment(bench):
    assert held(bench) == HELD


@pytest.mark.parametrize(
    "order", [[2, 0, 4, 3, 1], pytest.param([4, 3, 2, 1, 0], marks=pytest.mark.long)]
)
def test_comments_before_their_posts_or_among_them_are_in_the_same_watches(clickhouse, order):
    bench = Bench(clickhouse, watches=WATCHES)
    bench.write(*(PAGES[place] for place in order))
    assert held(bench) == HELD
    bench.database.run(f"SYSTEM START MERGES {bench.database.name}.copies")
    bench.database.run("OPTIMIZE TABLE copies FINAL")
    assert held(bench) == HELD


@pytest.mark.long
def test_a_late_watch_has_its_newest_comments_before_their_posts_are_stamped(clickhouse):
    bench = Bench(clickhouse)
    bench.write(*PAGES)
    bench.set_watches(**{watch.name: watch for watch in resolved(WATCHES)})
    piece = next_slice(bench.generation)
    assert piece.span[0] > START + DAY
    assert LATER in stamp(bench.generation, piece)["recall"]
    assert held(bench) == HELD
    bench.set_watches(recall=replace(RECALL, own_text=True), people=None)
    stamp(bench.generation, next_slice(bench.generation)._replace(span=(0, NOT_BEGUN)))
    assert (held(bench)["太离谱了"], held(bench)["早该召回"]) == ("", "own recall")


@pytest.mark.long
def test_a_post_tells_of_its_comments_buckets_each_time_and_in_bounded_reads(
    clickhouse, monkeypatch
):
    bench, sizes = Bench(clickhouse, watches=(RECALL,)), []
    times = [LATER + 300 * (n % 3) for n in range(60)]
    bench.write(imported([comment(LEAVING, "好", n, time) for n, time in enumerate(times)]))

    def counted(database, places):
        sizes.append(len(places))
        return threads.comments_at(database, places)

    monkeypatch.setattr(threads, "COMMENTS_A_READ", 20)
    monkeypatch.setattr(inheritance, "comments_at", counted)
    # The second is a page that a crash has had read again.
    for row, documents in ((LEAVING, 61), (LEAVING, 61), (EDITS[0], 0)):
        assert bench.touched_by(imported([row])) == {"all": {START}, "recall": {START, *times}}
        assert bench.select("SELECT countIf(has(watches, 'recall')) FROM documents") == [
            (documents,)
        ]
    assert max(sizes) < 40


@pytest.mark.parametrize(
    ("first", "meanwhile", "watches"),
    [
        pytest.param([], JOINING | {"text": "召回"}, "recall", marks=pytest.mark.long),
        ([LEAVING], EDITS[0], ""),
    ],
)
def test_a_post_that_another_worker_stores_just_after_it_was_read_has_the_last_word(
    clickhouse, monkeypatch, first, meanwhile, watches
):
    bench = Bench(clickhouse, watches=(RECALL,))
    bench.write(imported(first))

    def overtaken(database, comments):
        read = list(threads.posts_of(database, comments))
        monkeypatch.undo()
        bench.write(imported([meanwhile]))
        return read

    monkeypatch.setattr(inheritance, "posts_of", overtaken)
    bench.write(imported([comment(meanwhile, "好", 9)]))
    assert held(bench) == {"好": watches}


@pytest.mark.long
def test_copies_that_disagree_on_times_and_on_the_post_end_alike_in_any_order(shared_clickhouse):
    bench = Bench(shared_clickhouse, watches=(RECALL,))
    writer, chance = DocumentWriter(bench.generation), random.Random(3)
    other, about, said = versions(bench, [EDITS[0], REFUND, COMMENTS[0]])
    copies = []
    for n in range(12):  # as many threads, each in an order of its own
        own = [
            replace(other, id=f"{n}a"),
            replace(about, id=f"{n}b"),
            replace(about, id=f"{n}b", posted_at=START - DAY),
            replace(said, id=f"{n}c", root_id=f"{n}a"),
            replace(said, id=f"{n}c", root_id=f"{n}b"),
            replace(said, id=f"{n}c", root_id="", posted_at=LATER - DAY),
        ]
        copies.append([replace(one, timed_by_id=False) for one in chance.sample(own, len(own))])
    for batch in zip(*copies, strict=True):
        writer.write(batch)
    found = bench.select("SELECT toUInt32(posted_at), watches FROM documents WHERE root_id != ''")
    assert found == [(LATER - DAY, ["all", "recall"])] * 12


def test_the_comments_of_an_erased_post_keep_only_what_they_match_themselves(clickhouse):
    bench = Bench(clickhouse, watches=(RECALL,))
    bench.write(imported([NEWS, REFUND, COMMENTS[0], COMMENTS[3], COMMENTS[5]]))
    project = bench.catalogue.database
    erasures.record_erasure(project, [NEWS["id"]], None)
    erased = erasures.is_erased(project)
    inheritance.disinherit(bench.database, erased)
    touched = touched_where(bench.database, threads.with_comments(erased))
    assert touched["recall"] == {START, LATER, LATER + 3 * HOUR}
    bench.write(imported([NEWS, COMMENTS[1]]))  # these were on their way
    assert held(bench) == {"太离谱了": "", "我要退款": "", "早该召回": "recall", "同问": "recall"}


def test_a_project_without_comments_reads_nothing_for_them(clickhouse, monkeypatch):
    bench, asked, rows = Bench(clickhouse, watches=(RECALL,)), [], Database.rows
    monkeypatch.setattr(
        Database, "rows", lambda own, sql, **more: asked.append(sql) or rows(own, sql, **more)
    )
    bench.write(imported(POSTS))
    assert len(asked) == 2  # whether the watches have changed, and which of them are touched


@pytest.fixture(scope="module")
def ask(bench, tmp_path_factory):
    return Asker(bench, tmp_path_factory.mktemp("threads"))


def texts(ask, *options):
    return {row["text"] for row in ask.rows("posts", *options)}


@pytest.mark.parametrize(
    ("watch", "match"),
    [
        ("recall", "--match 召回 --match-none 抽奖"),
        ("both", "--match-all 召回 --match-all 退款"),
        ("people", "--match 召回 --kind personal"),
        ("refunds", "--watch recall --match 退款"),
        ("said", "--watch recall --search 退款"),
        ("own", "--search 召回"),
    ],
)
def test_phrases_that_are_not_saved_hold_the_same_documents(ask, watch, match):
    assert texts(ask, *match.split()) == texts(ask, "--watch", watch) != set()


def test_posts_and_comments_are_seen_apart(ask):
    assert texts(ask, "--level", "comments") == set(HELD)
    counts = [
        sum(row["documents"] for row in ask.rows("trend", "--watch", "recall", *level))
        for level in ([], ["--level", "posts"], ["--level", "comments"])
    ]
    assert counts == [10, 3, 7]


@pytest.mark.long
def test_every_result_is_the_same_whichever_comes_first_and_when_the_watches_come_last(
    shared_clickhouse,
):
    snapshots = []
    for pages, watches in ((PAGES, WATCHES), (PAGES[::-1], WATCHES), (PAGES, ())):
        bench = Bench(shared_clickhouse, watches=watches)
        bench.feed(*pages[:3]).feed(*pages[3:])
        bench.set_watches(**{watch.name: watch for watch in resolved(WATCHES)}).fill()
        snapshots.append(bench.snapshot())
    assert [mismatches(snapshots[0], other) for other in snapshots[1:]] == [[], []]
