from itertools import count

import pytest

from schemas.messages.crawl import Finding, Outcome, Request
from tests.producers.scheduler.rig import BASE, Rig, listing, site
from tests.producers.scheduler.site_rig import Visitor, articles, page, story

serial = count(1)


def calendar(path):
    month = int(path.partition("=")[2][:6])
    days = [f"/events?date={month}{day:02}" for day in range(1, 29)]
    return page(1, *days, 上月=f"/events?date={month - 1}", 下月=f"/events?date={month + 1}")


def filters(path):
    return page(1, *(f"/find?{name}={next(serial)}" for name in ("size", "sort", "colour")))


def pager(path):
    return page(1, 下一页=f"/old?page={int(path.partition('=')[2]) + 1}")


def made_up_words(path):
    words = (str(next(serial)).translate(str.maketrans("0123456789", "ghijklmnop")) for _ in "12")
    return page(*(f"/{word}/" for word in words))


@pytest.mark.parametrize(
    ("entrance", "trap", "most"),
    [
        ("/events?date=202608", calendar, 60),
        ("/find?size=0", filters, 60),
        ("/old?page=1", pager, 30),
        ("/word/", made_up_words, 300),
        ("/x/", lambda path: page("y/x/", "x/"), 20),
    ],
    ids=["calendar", "filters", "pager", "words", "relative links"],
)
def test_a_trap_ends_and_costs_no_article(database, entrance, trap, most):
    def pages(path):
        if path in ("/", "/news/"):
            return page(1, 陷阱=entrance, 新闻="/news/") if path == "/" else page(2, 3)
        return None if path.startswith(("/a/", "/robots")) else trap(path)

    visitor = Visitor(database, pages, max_depth=10**6)
    asked = visitor.poll()
    assert sorted(articles(asked)) == [1, 2, 3]
    assert len(asked) <= most
    assert len(visitor.poll()) <= len(asked)
    assert visitor.is_whole


def test_lists_that_look_like_articles_end_too(database):
    def answer(path):
        number = int(path[9:]) if path.startswith("/article/") else 0
        return Finding(Outcome.FETCHED) if path == "/robots.txt" else listing([number + 1])

    rig = Rig(database, site(max_depth=10**6), once=True)
    assert len(rig.run(answer, 30)) < 30
    assert "bring no new articles" in rig.source.advice


def test_an_article_that_is_a_list_is_read_again_as_one(database):
    topic = Finding(Outcome.FETCHED, links=(Request(f"{BASE}/story/7", "site_article"),))
    answers = {"/list/1": listing([1]), "/article/1": topic}
    assert Rig(database, site(), once=True).run(answers)[-2:] == ["/article/1", "/story/7"]
    assert Rig(database, site(), once=True).run(answers)[1:] == ["/list/1", "/article/1"]


def test_a_long_archive_is_no_trap_when_max_depth_is_raised(database):
    pages = {f"/p?page={n}": page(n, f"/p?page={n + 1}") for n in range(1, 221)}
    visitor = Visitor(database, pages, ["/p?page=1"], max_depth=210)
    assert len(articles(visitor.poll())) == 210
    visitor.restart(max_depth=999)
    assert articles(visitor.poll()) == list(range(211, 221))


def test_the_spellings_of_an_address_are_fetched_once(database):
    spellings = ["/a/1/", "/a/1", "/a/1/index.html", "/a/1/?utm_source=x#top", "/a/1/;jsessionid=Z"]
    visitor = Visitor(database, {"/": page(*spellings, "/a/1/?PHPSESSID=4", "/a/./1/")})
    assert visitor.poll() == ["/", "/a/1/"]


def test_a_dead_spelling_hides_no_other(database):
    pages = {"/": page("/a/1"), "/a/1": 404}
    visitor = Visitor(database, pages)
    visitor.poll()
    pages["/"] = page("/a/1", "/a/1/")
    assert visitor.poll() == ["/", "/a/1/"]


def test_the_address_that_an_article_declares_is_not_fetched_as_well(database):
    pages = {"/": page("/a/print/1.html"), "/a/print/1.html": story(declares="/a/1.html")}
    visitor = Visitor(database, pages)
    visitor.poll()
    pages["/"] = page(1, 2)
    assert visitor.poll() == ["/", "/a/2.html"]
    assert visitor.documents == ["/a/1.html", "/a/2.html"]


def test_a_session_id_of_any_name_is_learnt(database):
    def pages(path):
        if path == "/":
            return page(*(f"/a/{n}.html?visit={next(serial)}" for n in range(newest)))
        return story(declares=path.partition("?")[0])

    newest, visitor = 3, Visitor(database, pages)
    visitor.poll()
    newest = 4
    visitor.restart()
    assert visitor.poll() == ["/", "/a/3.html"]
