"""A watch that comes late ends with the results of one that was there from the start."""

from zoneinfo import ZoneInfo

import pytest

from benchmarks.snapshot import mismatches
from schemas.settings.facets import resolved
from schemas.settings.watches import Watch
from streams.core.grid import Grid
from streams.store.documents import write_additions
from streams.watches import filling
from streams.watches.filling import NOT_BEGUN, next_slice, slice_start, stamp
from tests.support.bench import NOW, Asker, Bench, article, imported
from tests.support.invented import DAY, HOUR, START, post
from tests.support.takeaway import FIRE, ODD, ROWS, WATCHES

(PHONE,) = WATCHES
COFFEE = Watch(name="coffee", any=("咖啡",))


def members(bench):
    return dict(bench.select("SELECT text, watches FROM documents"))


def test_added_changed_and_removed_watches_end_as_if_it_had_always_been_so(
    stored_project, clickhouse, tmp_path
):
    bench = Bench(clickhouse, watches=(COFFEE, Watch(name="phone", any=("咖啡", "电池"))))
    bench.feed(imported(ROWS[:-50] + FIRE), *ODD)
    bench.set_watches(phone=PHONE, coffee=None).fill(slices=1)

    ask = Asker(bench, tmp_path, '[[watches]]\nname = "phone"\nany = ["手机"]')
    (listed,) = ask.rows("watch", "list")
    reached = listed["filled_from"][:10]
    assert listed["state"] == "filling"
    assert f"so results before {reached} are missing" in ask("trend", "--watch", "phone").stderr
    assert "filling" not in ask("trend", "--watch", "phone", "--from", reached).stderr

    bench.feed(imported(ROWS[-50:])).fill()
    assert mismatches(stored_project.snapshot(), bench.snapshot()) == []
    assert "filling" not in ask("trend", "--watch", "phone").stderr


def test_every_kind_of_condition_holds_the_same_documents_when_it_comes_late(shared_clickhouse):
    watches = (
        Watch(name="any", any=("小米", "jd.com")),
        Watch(name="facet", within="any", all=("手机", "5G")),
        Watch(name="kind", kind="news"),
        Watch(name="none", none=("小米",)),
        Watch(name="source", sources=("second",)),
        Watch(name="whole", any=("小米",), whole_words=True, sources=("first",)),
    )
    texts = ["小米粥", "小米手机5G", "小米手机2.5G", "见 https://jd.com/1", "//@小米妈妈:好"]
    rows = [post(START + 40 * DAY * n, text, n) for n, text in enumerate(texts)]
    rewritten = rows[0] | {"text": "白粥", "fetched_at": NOW}
    pages = imported(rows, "first"), imported([rows[2], rewritten], "second"), article("")
    early, late = Bench(shared_clickhouse, watches=watches), Bench(shared_clickhouse)
    for bench in early, late:
        bench.write(*pages)
    late.set_watches(**{watch.name: watch for watch in resolved(watches)})
    stamp(late.generation, next_slice(late.generation)._replace(span=(0, NOT_BEGUN)))
    assert members(late) == members(early)
    assert members(late) == {
        "白粥": ["all", "none", "source"],
        "小米手机5G": ["all", "any", "facet", "whole"],
        "小米手机2.5G": ["all", "any", "source", "whole"],
        "见 https://jd.com/1": ["all", "any", "none"],
        "//@小米妈妈:好": ["all", "none"],
        "本市今天举行了咖啡展览。": ["all", "kind", "none"],
    }


def test_watches_with_more_phrases_than_fit_in_a_query_are_filled_in(shared_clickhouse):
    names = tuple(chr(0x4E00 + n) * 100 for n in range(500))
    bench = Bench(shared_clickhouse)
    bench.write(imported([post(START, "咖啡", 1), post(START, "茶", 2)]))
    bench.set_watches(coffee=COFFEE, many=Watch(name="many", any=names))
    stamp(bench.generation, next_slice(bench.generation))
    assert members(bench) == {"咖啡": ["all", "coffee"], "茶": ["all"]}


def test_long_texts_are_read_fewer_at_a_time(clickhouse, monkeypatch):
    bench, reads = Bench(clickhouse), []
    texts = ["咖啡"] * 4 + ["咖啡" * 300] * 4
    bench.write(imported([post(START + n * HOUR, text, n) for n, text in enumerate(texts)]))
    bench.set_watches(coffee=COFFEE)
    monkeypatch.setattr(filling, "DOCUMENTS_A_WRITE", 4)
    monkeypatch.setattr(filling, "write_additions", lambda _, some: reads.append(len(some)) or ())
    stamp(bench.generation, next_slice(bench.generation))
    assert reads == [4, 2, 2]


def test_a_worker_that_has_not_heard_of_a_watch_still_matches_what_it_stores(clickhouse):
    bench = Bench(clickhouse).set_watches(coffee=COFFEE).fill()
    bench.write(imported([post(START, "咖啡", 1)]))  # its writer is from before the change
    assert members(bench) == {"咖啡": ["all", "coffee"]}


def test_a_stamp_follows_an_article_that_moves_while_it_is_being_matched(clickhouse, monkeypatch):
    bench = Bench(clickhouse)
    bench.write(article(""))
    bench.set_watches(coffee=COFFEE)

    def overtaken(database, additions):
        bench.write(article("2025-03-01 10:00", "旧稿", fetched_at=NOW - HOUR))
        return write_additions(database, additions)

    monkeypatch.setattr(filling, "write_additions", overtaken)
    touched = stamp(bench.generation, next_slice(bench.generation)._replace(span=(0, 1)))
    assert members(bench) == {"本市今天举行了咖啡展览。": ["all", "coffee"]}
    assert touched["coffee"] == {START + 10 * HOUR}


def test_a_page_touches_only_the_watches_that_it_joins_or_leaves(clickhouse):
    bench = Bench(clickhouse, watches=(COFFEE, PHONE, Watch(name="tea", any=("茶",))))
    moved = post(START, "咖啡", 1)
    bench.write(imported([moved, post(START + 1, "茶", 2)]))
    page = imported([moved | {"text": "手机", "fetched_at": NOW}])
    assert bench.touched_by(page) == {watch: {START} for watch in ("all", "coffee", "phone")}


@pytest.mark.parametrize(("days", "starts"), [(0, []), (2, []), (3, [1]), (250, [248, 230, 86])])
def test_slices_go_back_from_the_last_two_days_and_meet_at_midnight(days, starts):
    grid, found = Grid("1d", ZoneInfo("Asia/Shanghai")), [NOT_BEGUN]
    stored = START + HOUR, START + days * DAY + 12 * HOUR
    while found[-1]:
        found.append(slice_start(found[-1], stored, grid))
    assert [(start - START) / DAY for start in found[1:-1]] == starts
