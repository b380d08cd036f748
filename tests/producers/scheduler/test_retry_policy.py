"""What pauses a source, what resumes it, and how often it is polled."""

from producers.scheduler.progress import MAX_STRIKES
from producers.scheduler.retry_policy import PAUSE_SECONDS, UNREAD_TO_PAUSE
from schemas.messages.crawl import Finding, Outcome, Request, Sighting
from schemas.settings.sources.weibo import WeiboHot
from tests.producers.scheduler.rig import BASE, Rig, listing, path, search, site
from tests.producers.scheduler.site_rig import Visitor, articles, page

EXPIRED = Finding(Outcome.LOGIN_EXPIRED, "HTTP 432")
UNREAD = Finding(Outcome.UNRECOGNISED, "body: no article was found")


def test_a_renewed_credential_resumes_its_source_at_once(database):
    rig = Rig(database, search(credential="mine"))
    rig.renewals = {"mine": 1, "other": 1}
    (refused,) = rig.run(lambda _: EXPIRED)
    rig.renewals["other"] = 2
    assert rig.run({}) == []
    rig.renewals["mine"] = 2
    assert rig.run({}, 2) == [refused]
    assert (rig.source.state, rig.source.advice) == ("waiting", "")
    assert rig.gaps[0].ends_at is not None


def test_a_node_that_joins_with_a_credential_resumes_its_source(database):
    rig = Rig(database, search(credential="mine"))
    rig.renewals = {"mine": 1}
    (refused,) = rig.run(lambda _: EXPIRED)
    rig.nodes.append("restarted")
    assert rig.run({}, 2) == [refused]


def test_the_refusal_of_a_cookie_that_has_since_been_renewed_pauses_nothing(database):
    rig = Rig(database, search(credential="mine"))
    rig.renewals = {"mine": 1}
    (task,) = rig.step()
    rig.renewals["mine"] = 2
    rig.step(1)
    rig.report(task, EXPIRED)
    assert (rig.run({}, 2), rig.gaps) == ([path(task)], [])


def test_articles_behind_an_expired_login_are_fetched_however_late_it_is_renewed(database):
    pages = {"/": page(1)}
    visitor = Visitor(database, pages, credential="mine")
    visitor.poll()
    pages |= {"/": page(1, 2), "/a/2.html": 401}
    assert [articles(visitor.poll()) for _ in range(6)] == [[2]] * 6
    assert "the login is missing or has expired" in visitor.rig.source.advice
    del pages["/a/2.html"]
    visitor.poll()
    assert (visitor.documents, visitor.is_whole) == (["/a/1.html", "/a/2.html"], True)


def test_an_article_that_a_working_login_does_not_open_is_given_up(database):
    pages = {"/a/0.html": 401}
    visitor, tries = Visitor(database, pages, credential="mine"), 0
    for newest in range(1, 8):
        pages["/"] = page(newest, 0)
        tries += articles(visitor.poll()).count(0)
    assert (tries, visitor.is_whole) == (MAX_STRIKES, True)


def test_a_renewed_credential_does_not_hurry_past_a_captcha(database):
    rig = Rig(database, search(credential="mine"))
    rig.run(lambda _: Finding(Outcome.CAPTCHA))
    rig.renewals["mine"] = 1
    assert rig.run({}) == []


def test_a_list_of_unknown_layout_pauses_and_keeps_its_place(database):
    rig = Rig(database, search())
    (refused,) = rig.run(lambda _: UNREAD, 60)
    assert rig.source.state == "paused"
    assert f"layout is not recognised at {BASE}{refused}" in rig.source.advice
    assert [(gap.reason, gap.ends_at) for gap in rig.gaps] == [("layout not recognised", None)]
    rig.now += PAUSE_SECONDS
    assert rig.run({}) == [refused]


def test_pages_without_an_article_among_good_ones_pause_nothing(database):
    answers = {f"/article/{n}": UNREAD for n in range(40) if n % UNREAD_TO_PAUSE}
    answers |= {
        f"/article/{n}": Finding(Outcome.FETCHED, sightings=(Sighting(f"{BASE}/article/{n}"),))
        for n in range(0, 40, UNREAD_TO_PAUSE)
    }
    rig = Rig(database, site())
    assert len(rig.run(answers | {"/list/1": listing(articles=range(40))})) == 42
    assert (rig.source.state, rig.source.failed, rig.gaps) == ("waiting", 36, [])


def test_a_run_of_unread_articles_pauses_a_site_once_and_is_fetched_again(database):
    unread = {f"/article/{n}": UNREAD for n in range(UNREAD_TO_PAUSE)}
    answers = unread | {"/list/1": listing(articles=range(UNREAD_TO_PAUSE))}
    rig = Rig(database, site())
    rig.run(answers)
    assert rig.source.state == "paused"
    assert "no article was found" in rig.source.advice
    rig.now += PAUSE_SECONDS
    assert sorted(rig.run(answers)) == sorted(unread)
    assert rig.source.state == "waiting"


def test_unread_pages_of_earlier_polls_take_no_other_sources_tasks(database):
    hot = WeiboHot(name="hot", base_url=BASE, permitted=True, pause_seconds=0, poll_seconds=1)
    topics = [Request(f"{BASE}/topic/{n}", "weibo", label=f"topic {n}") for n in range(4)]
    rig, polls, waiting = Rig(database, site(), hot), 0, {}
    for _ in range(60):
        for task in rig.step(0.5):
            if task.layout == "robots":
                rig.report(task)
            elif task.source == "news":
                waiting[path(task)] = task
            elif "/topic/" in task.url:
                rig.report(task, UNREAD)
            else:
                if (polls := polls + 1) == 2:  # the articles take the first topics' rows
                    rig.report(waiting.pop("/list/1"), listing(articles=range(4)))
                rig.report(task, Finding(Outcome.FETCHED, links=tuple(topics)))
    for task in waiting.values():
        rig.report(task)
    news, paused = rig.crawl.health(rig.now).sources
    assert (news.pages, paused.state) == (1 + 4, "paused")
