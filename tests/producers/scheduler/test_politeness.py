from itertools import pairwise

import pytest

from producers.scheduler.retry_policy import PAUSE_SECONDS
from schemas.messages.crawl import Farewell, Finding, Outcome, Request
from tests.producers.scheduler.rig import BASE, FINE, START, Rig, listing, path, search, site

THREE = {"/list/1": listing(articles=[1, 2, 3])}


def robots(text):
    return {"/robots.txt": Finding(Outcome.FETCHED, robots=text)}


def pauses(rig):
    return [later - earlier for (earlier, _), (later, _) in pairwise(rig.asked)]


def test_a_host_keeps_its_strictest_pace_across_nodes_and_sources(database):
    rig = Rig(database, site(), search(pause_seconds=3), nodes="abc")
    assert len(rig.run(THREE, 60)) == 6
    assert pauses(rig) == [3] * 5


def test_a_pause_counts_from_the_report(database):
    rig = Rig(database, site(pause_seconds=2), search())
    (slow,) = rig.step()
    assert rig.run({}, 9) == []
    rig.report(slow)
    assert rig.step(1.9) == []
    assert len(rig.step(0.2)) == 1


def test_neither_a_restart_nor_a_lost_task_hurries_a_host(database):
    first = Rig(database, search(pause_seconds=10))
    first.step()
    first.crawl.hear(Farewell(node="a"), first.now)
    second = Rig(database, search(pause_seconds=10), now=first.now + 1)
    second.run({})
    assert second.asked[0][0] == 10


def test_robots_txt_comes_first_and_is_obeyed(database):
    rules = (
        "User-agent: *\nDisallow: /\n\nUser-agent: moodtide\nDisallow: /article/2\nCrawl-delay: 4"
    )
    rig = Rig(database, site())
    assert rig.run(THREE | robots(rules)) == ["/robots.txt", "/list/1", "/article/1", "/article/3"]
    assert pauses(rig) == [4] * 3
    assert rig.source.advice == f"The site's robots.txt forbids {BASE}/article/2."
    assert rig.gaps == []


def test_a_forbidden_site_is_paused(database):
    rig = Rig(database, site(), once=True)
    assert rig.run(robots("User-agent: *\nDisallow: /")) == ["/robots.txt"]
    assert (rig.source.state, rig.crawl.is_idle) == ("paused", True)
    assert f"robots.txt forbids {BASE}/list/1" in rig.source.advice


def test_nothing_is_fetched_while_robots_txt_fails(database):
    rig = Rig(database, site(poll_seconds=30))
    assert rig.run({"/robots.txt": Finding(Outcome.FAILED, "HTTP 500")}) == ["/robots.txt"] * 4
    assert "HTTP 500" in rig.source.advice
    assert len(rig.run(THREE, 30)) == 5
    assert rig.source.advice == ""


def test_a_robots_txt_that_leads_elsewhere_says_what_to_allow(database):
    rig = Rig(database, site())
    moved = Finding(Outcome.MOVED, location="http://127.0.0.1:2/robots.txt")
    assert rig.run({"/robots.txt": moved}) == ["/robots.txt"]
    assert 'other_hosts = ["127.0.0.1:2"]' in rig.source.advice


def test_a_lost_page_is_named_rather_than_one_that_was_skipped(database):
    rig = Rig(database, site())
    failing = {"/article/3": Finding(Outcome.FAILED, "HTTP 500")}
    rig.run(THREE | failing | robots("User-agent: *\nDisallow: /article/1"))
    assert rig.source.advice == f"Gave up on {BASE}/article/3: HTTP 500."


def test_weibo_needs_the_statement_of_permission(database):
    rig = Rig(database, search(permitted=False), once=True)
    assert rig.run({}) == []
    assert (rig.source.state, rig.crawl.is_idle) == ("paused", True)
    assert "permitted = true" in rig.source.advice
    assert [(gap.reason, gap.ends_at) for gap in rig.gaps] == [("not permitted", None)]


@pytest.mark.parametrize(
    ("outcome", "remedy"),
    [
        (Outcome.CAPTCHA, "a new cookie does not help"),
        (Outcome.BLOCKED, "pause_seconds"),
        (Outcome.LOGIN_EXPIRED, "Renew"),
    ],
)
def test_a_refusal_pauses_and_the_poll_goes_on_where_it_stopped(database, outcome, remedy):
    rig = Rig(database, search())
    (refused,) = rig.run(lambda _: Finding(outcome, "why"), 60)
    assert rig.source.state == "paused"
    assert remedy in rig.source.advice
    assert [(gap.reason, gap.ends_at) for gap in rig.gaps] == [(outcome.value, None)]
    rig.now += PAUSE_SECONDS
    assert rig.run({}) == [refused]
    assert (rig.source.state, rig.source.advice) == ("waiting", "")
    assert rig.gaps[0].ends_at > START + PAUSE_SECONDS


def test_one_closed_article_does_not_pause_a_site_but_three_in_a_row_do(database):
    closed = {f"/article/{n}": Finding(Outcome.BLOCKED, "HTTP 403") for n in (1, 3, 4, 5)}
    rig = Rig(database, site(pause_seconds=1))
    assert rig.run({"/list/1": listing(articles=range(1, 9))} | closed)[-1] == "/article/5"
    assert (rig.source.state, rig.source.queued) == ("paused", 4)


@pytest.mark.parametrize(("wait", "state"), [(30, "crawling"), (600, "paused")])
def test_retry_after_closes_the_host(database, wait, state):
    rig = Rig(database, search())
    (task,) = rig.step()
    rig.report(task, Finding(Outcome.THROTTLED, "HTTP 429", retry_after=wait))
    assert rig.run({}, wait - 1) == []
    assert rig.source.state == state
    assert rig.run({}, 2) == [path(task)]


def test_endless_throttling_becomes_a_pause(database):
    rig = Rig(database, search())
    assert len(rig.run(lambda _: Finding(Outcome.THROTTLED, "HTTP 429"), 60)) == 4
    assert rig.source.state == "paused"


def test_a_redirect_is_followed_only_on_the_sources_hosts_and_under_robots_txt(database):
    moves = {
        "/article/1": f"{BASE}/new/1",
        "/article/2": f"{BASE}/private/2",
        "/article/3": "http://127.0.0.1:2/3",
    }
    answers = {old: Finding(Outcome.MOVED, location=new) for old, new in moves.items()}
    rig = Rig(database, site())
    asked = rig.run(THREE | answers | robots("User-agent: *\nDisallow: /private"))
    assert asked[2:] == [*moves, "/new/1"]


def test_a_redirect_loop_ends(database):
    rig = Rig(database, search())
    assert len(rig.run(lambda _: Finding(Outcome.MOVED, location=f"{BASE}/again"))) == 6
    assert "more than 5 redirects" in rig.source.advice


def test_a_cookie_is_not_named_for_robots_txt_or_after_a_fall_to_http(database):
    rig = Rig(database, site(start_urls=("https://127.0.0.1:1/list/1",), credential="login"))
    named = []
    for finding in (FINE, Finding(Outcome.MOVED, location=f"{BASE}/list/1"), FINE, FINE):
        (task,) = rig.step()
        named.append(task.credential)
        rig.report(task, finding)
    assert named == ["", "login", "", ""]


def test_an_article_that_redirects_to_a_known_one_is_not_fetched_again(database):
    moved = {"/article/1": Finding(Outcome.MOVED, location=f"{BASE}/article/2#top")}
    assert Rig(database, site()).run(THREE | moved).count("/article/2") == 1


@pytest.mark.parametrize(("keeps_form", "form"), [(True, "page=2"), (False, "")])
def test_a_redirected_post_keeps_its_form_only_when_told_to(database, keeps_form, form):
    rig = Rig(database, site())
    for finding in (
        FINE,
        Finding(Outcome.FETCHED, links=(Request(f"{BASE}/list/2", "site_list", "page=2"),)),
        Finding(Outcome.MOVED, location=f"{BASE}/new", keeps_form=keeps_form),
    ):
        (task,) = rig.step()
        rig.report(task, finding)
    assert task.form == "page=2"
    assert [(path(task), task.form) for task in rig.step()] == [("/new", form)]
