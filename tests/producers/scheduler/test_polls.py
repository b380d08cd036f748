import math
from itertools import accumulate, pairwise

import pytest

from producers.scheduler.polls import next_interval_factor
from schemas.messages.crawl import Finding, Outcome
from tests.producers.scheduler.rig import BASE, FINE, START, Rig, listing, search, site

BROKEN = Finding(Outcome.FAILED, "HTTP 500")


def lists_of(newest):
    """Two articles a list."""
    return {
        f"/list/{page}": listing(articles=[top, top - 1], lists=[1, page + 1] if top > 2 else [1])
        for page, top in enumerate(range(newest, 0, -2), 1)
    }


def poll(database, source, answers, hour):
    rig = Rig(database, source, now=START + 3600 * hour, once=True)
    asked = rig.run(answers, 30)
    assert rig.crawl.is_idle
    return rig, [path for path in asked if path != "/robots.txt"]


def test_a_later_poll_of_a_site_stops_at_known_articles(database):
    source = site(max_depth=20)
    assert len(poll(database, source, lists_of(12), 0)[1]) == 6 + 12
    assert poll(database, source, lists_of(12), 1)[1] == ["/list/1", "/list/2"]
    _, asked = poll(database, source, lists_of(18), 2)
    assert set(asked) == {
        *(f"/list/{page}" for page in range(1, 5)),
        *(f"/article/{number}" for number in range(13, 19)),
    }


def test_a_source_is_polled_again_after_poll_seconds(database):
    rig = Rig(database, search(poll_seconds=10, adaptive=False))
    rig.run({}, 25)
    assert [round(at) for at, _ in rig.asked] == [0, 11, 22]


def test_a_step_is_due_when_the_next_poll_is(database):
    rig = Rig(database, search(poll_seconds=10, adaptive=False))
    (task,) = rig.step()
    assert rig.crawl.due_at == math.inf  # only the report can change anything
    rig.report(task)
    assert rig.step() == []
    assert rig.crawl.due_at == rig.now + 10


def test_a_step_is_due_when_a_paced_host_opens(database):
    rig = Rig(database, site(pause_seconds=3))
    (robots,) = rig.step()
    rig.report(robots)
    assert rig.step() == []
    assert rig.crawl.due_at == rig.now + 3
    assert len(rig.step(3)) == 1


def test_max_depth_bounds_a_site_until_it_is_raised(database):
    assert len(poll(database, site(max_depth=2), lists_of(12), 0)[1]) == 2 + 4
    assert len(poll(database, site(max_depth=20), lists_of(12), 1)[1]) == 6 + 8


def test_new_articles_beyond_max_depth_are_a_gap(database):
    assert poll(database, site(max_depth=1), lists_of(4), 0)[0].gaps == []
    rig, _ = poll(database, site(max_depth=1), lists_of(12), 1)
    assert [(gap.starts_at, gap.reason) for gap in rig.gaps] == [(START, "the list was cut short")]
    assert "max_depth" in rig.source.advice


def test_a_slow_short_way_to_a_list_still_counts(database):
    pages = {
        "/list/1": listing(lists=["slow", "a"]),
        "/list/a": listing(lists=["b"]),
        "/list/b": listing(lists=["x"]),
        "/list/x": listing(lists=["y"]),
        "/list/y": listing(articles=[1]),
    }
    slow = iter([BROKEN, BROKEN, listing(lists=["x"])])

    def answer(path):
        return next(slow) if path == "/list/slow" else pages.get(path, FINE)

    assert "/article/1" in poll(database, site(max_depth=4), answer, 0)[1]


def test_retries_back_off_and_end(database):
    answers = {"/list/1": listing(articles=[1, 2]), "/article/1": BROKEN}
    rig, _ = poll(database, site(), answers, 0)
    assert [at for at, path in rig.asked if path == "/article/1"] == [1.5, 2.5, 4.5, 8.5]
    assert rig.source.advice == f"Gave up on {BASE}/article/1: HTTP 500."
    assert [gap.ends_at for gap in rig.gaps] == [None]
    later = [poll(database, site(), answers, hour)[1].count("/article/1") for hour in (1, 2, 3)]
    assert later == [4, 4, 0]


def test_a_long_outage_of_a_site_loses_no_article(database):
    poll(database, site(), {"/list/1": listing(articles=[1]), "/article/1": BROKEN}, 0)
    for hour in range(1, 6):
        poll(database, site(), {"/list/1": BROKEN, "/article/1": BROKEN}, hour)
    rig, asked = poll(database, site(), {"/list/1": listing(articles=[2])}, 6)
    assert asked == ["/list/1", "/article/1", "/article/2"]
    assert [gap.ends_at is not None for gap in rig.gaps] == [True]


def test_a_dead_link_is_no_gap(database):
    answers = {"/list/1": listing(articles=[1]), "/article/1": Finding(Outcome.MISSING, "HTTP 404")}
    rig, asked = poll(database, site(), answers, 0)
    assert (asked, rig.gaps, rig.source.failed) == (["/list/1", "/article/1"], [], 1)


def test_a_start_page_without_links_points_to_the_rule(database):
    assert "Check the source's rule" in poll(database, site(), {}, 0)[0].source.advice


@pytest.mark.parametrize(
    ("yields", "factors"),
    [
        ([50, 50, 50], [0.5, 0.25, 0.25]),
        ([0, 0, 0, 0, 50], [1.5, 2.25, 3.375, 4, 0.5]),
        ([0, 0, 1], [1.5, 2.25, 1]),
        ([50, 1, 1, 1, 1], [0.5, 0.625, 0.78125, 0.9765625, 1]),
    ],
)
def test_the_wait_follows_the_yield(yields, factors):
    assert list(accumulate(yields, next_interval_factor, initial=1))[1:] == factors


@pytest.mark.parametrize(("adaptive", "waits"), [(True, [10, 15, 22.5, 34, 40]), (False, [10] * 5)])
def test_a_quiet_source_is_polled_less_often_unless_told_otherwise(database, adaptive, waits):
    rig = Rig(database, search(poll_seconds=10, adaptive=adaptive))
    rig.run({}, 130)
    found = [later - earlier for (earlier, _), (later, _) in pairwise(rig.asked)]
    assert found[:5] == pytest.approx(waits, abs=0.6)


def test_a_paused_source_is_asked_nothing_and_has_a_gap_until_it_is_resumed(database):
    poll(database, site(), lists_of(2), 0)
    rig, asked = poll(database, site(paused=True), lists_of(4), 1)
    (gap,) = rig.gaps
    assert (asked, rig.asked, rig.source.state) == ([], [], "paused")
    assert (gap.reason, gap.starts_at, gap.ends_at) == ("the source was paused", START, None)
    rig, asked = poll(database, site(), lists_of(4), 2)
    assert [path for path in asked if "article" in path] == ["/article/4", "/article/3"]
    assert [gap.ends_at for gap in rig.gaps] == [START + 2 * 3600]


def test_every_task_of_a_guarded_source_says_so(database):
    rig, seen = Rig(database, site(public_only=True)), []
    moved = Finding(Outcome.MOVED, location=f"{BASE}/moved")
    answers = {f"{BASE}/list/1": listing(articles=[1]), f"{BASE}/article/1": moved}
    for _ in range(10):
        for task in rig.step(0.5):
            seen.append((task.url.removeprefix(BASE), task.public_only))
            rig.report(task, answers.get(task.url, FINE))
    assert seen == [(path, True) for path in ("/robots.txt", "/list/1", "/article/1", "/moved")]
