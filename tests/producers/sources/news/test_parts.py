"""Articles that run over several pages, from the scheduler's requests to the version that wins."""

from itertools import pairwise
from types import SimpleNamespace

import pytest

from moodtide.actions.erasing.files import redact_frontier, remove_saved_pages
from producers.crawler.fetcher import Response
from producers.crawler.saved_pages import SavedPages, parts_folder_name
from producers.sources.erased import Erased, digests_of
from producers.sources.news import hints
from producers.sources.news.parts import MAX_PAGES, MAX_REPEATS
from producers.sources.parsing import parse
from producers.sources.redaction.contexts import redact_context
from producers.sources.redaction.pages import Redactor
from schemas.messages.codec import encode
from schemas.messages.pages import decode_page
from schemas.settings.project import Settings
from schemas.settings.sources.sites import SiteRule
from streams.enrich.enricher import content_of
from tests.producers.scheduler.rig import BASE, site
from tests.producers.scheduler.site_rig import Visitor
from tests.support.invented_pages import OTHERS, SUMMARY, TITLE, WHEN, framed
from tests.support.samples import BEIJING, at

TEXTS = [
    "新馆今天上午正式开放，一大早门口就排起了长队，不少读者是带着孩子来的。",
    "馆长介绍，新馆藏书一百二十万册，设有两千个座位，夜间也对市民开放。",
    "有读者反映停车位不够，馆方表示下个月将开通接驳巴士，直达地铁站。",
]
WHOLE = "\n".join(TEXTS)
PATHS = ["/n/100001.html", "/n/100001_2.html", "/n/100001_3.html"]
FIRST, SECOND, THIRD = PATHS
ALL = "/n/100001_all.html"


def link(path, label):
    return f'<a href="{path}">{label}</a> '


def numbers(paths, own):
    return "".join(f"[{n + 1}]" if n == own else link(p, f"[{n + 1}]") for n, p in enumerate(paths))


def words(paths, own, back="上一页", on="下一页"):
    before = link(paths[own - 1], back) if own else ""
    return before + "".join(link(path, on) for path in paths[own + 1 : own + 2])


def relation(paths, own):
    return "".join(f'<link rel="next" href="{path}">' for path in paths[own + 1 : own + 2])


def tibetan(paths, own):
    return words(paths, own, "སྔོན་མ།", "རྗེས་མ།")


def story(text, pager="", title=TITLE, head=""):
    body = "".join(f"<p>{line}</p>" for line in text.split("\n"))
    main = f"<h1>{title}</h1><div>{WHEN}</div><div class=text>{body}<p>{pager}</p></div>"
    return framed(main, f"{title}_青禾新闻网", head)


def paged(paths=PATHS, pager=numbers, listed=None, **fields):
    pages = {path: story(TEXTS[n], pager(paths, n), **fields) for n, path in enumerate(paths)}
    return pages | {"/": "".join(link(path, TITLE) for path in listed or paths[:1])}


def visit(database, pages, rule=None, **settings):
    rule = rule or SiteRule(article_pattern="/n/")
    visitor = Visitor(database, pages, rule=rule, **settings)
    visitor.asked = visitor.poll()
    return visitor


def winners(log, rule=None):
    """By path, what the store keeps. No two versions tie, so the log's order cannot matter."""
    found = [
        one for page in log for one in parse(decode_page(encode(page)), BEIJING, rule).documents
    ]
    assert len({(one.id, one.whole, one.fetched_at) for one in found}) == len(found)
    ranked = sorted(found, key=lambda one: content_of(one).precedence)
    return {one.id.removeprefix(BASE): one for one in ranked}


def texts(log, rule=None):
    return {path: one.text for path, one in winners(log, rule).items()}


@pytest.mark.parametrize(
    ("paths", "pager"),
    [
        (PATHS, numbers),
        (PATHS, words),
        (PATHS, relation),
        (PATHS, tibetan),
        (["/n/t2026_7.html", "/n/t2026_7_1.html", "/n/t2026_7_2.html"], numbers),
        (["/n/100001_1.html", SECOND, THIRD], numbers),
        (["/n/c14-402.html", "/n/c14-402-2.html", "/n/c14-402-3.html"], words),
        (["/n/v?id=7", "/n/v?id=7&page=2", "/n/v?id=7&page=3"], words),
        (["/n/v?page=1&sn=7", "/n/v?page=2&sn=7", "/n/v?page=3&sn=7"], numbers),
        (["/n/library/", "/n/library/2/", "/n/library/3/"], words),
        (["/n/7/index.html", "/n/7/page/2", "/n/7/page/3"], numbers),
    ],
)
def test_the_pages_are_one_article(database, paths, pager):
    visitor = visit(database, paged(paths, pager), max_depth=1)
    assert visitor.asked == ["/", *paths]
    ((path, article),) = winners(visitor.log).items()
    assert (path, article.title, article.posted_at) == (paths[0], TITLE, at(WHEN))
    assert (article.text, article.whole) == (WHOLE, True)
    assert texts(visitor.log[-1:]) == {path: WHOLE}
    assert visitor.poll() == ["/"]
    assert database.execute("SELECT max(length(context)) FROM requests").fetchone() == (0,)


@pytest.mark.parametrize("pause", [0, 2])
@pytest.mark.parametrize("pager", [numbers, words])
@pytest.mark.parametrize("listed", [PATHS, PATHS[::-1], [THIRD]])
def test_a_list_may_name_any_of_the_pages(database, listed, pager, pause):
    visitor = visit(database, paged(pager=pager, listed=listed), pause_seconds=pause)
    assert texts(visitor.log) == {FIRST: WHOLE}
    assert all(b - a >= pause for (a, _), (b, _) in pairwise(visitor.rig.asked))
    assert visitor.poll() == ["/"]


def test_later_pages_may_lack_the_fields_and_repeat_a_summary(database):
    rule = SiteRule(article_pattern="/n/", title="h1:not(:has(a))", date="h1 + div", body=".text")
    pages = paged() | {FIRST: story(f"{SUMMARY}\n{TEXTS[0]}", numbers(PATHS, 0), f"{TITLE}(1)")}
    for n in (1, 2):
        pages[PATHS[n]] = f"<div class=text><p>{SUMMARY}<p>{TEXTS[n]}<p>{numbers(PATHS, n)}</div>"
    article = winners(visit(database, pages, rule).log)[FIRST]
    assert (article.title, article.text) == (TITLE, f"{SUMMARY}\n{WHOLE}")


@pytest.mark.parametrize(
    ("answer", "asked"),
    [(story(WHOLE), [ALL]), (story("\n".join(TEXTS[1:])), [ALL]), (404, [ALL, SECOND, THIRD])],
    ids=["all of it", "the rest", "missing"],
)
def test_a_link_to_the_whole_text_goes_first(database, answer, asked):
    first = story(TEXTS[0], numbers(PATHS, 0) + link(ALL, "在本页阅读全文"))
    visitor = visit(database, paged() | {FIRST: first, ALL: answer})
    assert visitor.asked == ["/", FIRST, *asked]
    assert (texts(visitor.log), winners(visitor.log)[FIRST].whole) == ({FIRST: WHOLE}, True)


@pytest.mark.parametrize(
    "pager",
    [
        link("/n/100002.html", "下一页"),
        link(SECOND, "下一篇"),
        link("/n/list_2.html", "2"),
        link("/n/100002.html", "阅读全文"),
        '<link rel="next" href="/n/100002.html">',
        link("http://other.example/n/100001_2.html", "下一页"),
    ],
)
def test_other_links_are_no_continuation(database, pager):
    assert visit(database, paged() | {FIRST: story(TEXTS[0], pager)}).asked == ["/", FIRST]


@pytest.mark.parametrize("paths", [["/n/20260819_1.html", "/n/20260819_2.html"], ["/n/1", "/n/2"]])
@pytest.mark.parametrize("pager", [numbers, words])
def test_the_next_article_stays_its_own(database, paths, pager):
    pages = paged(paths, pager, paths) | {paths[1]: story(TEXTS[1], pager(paths, 1), SUMMARY[:9])}
    found = texts(visit(database, pages).log)
    held = {path: [text in found[path] for text in TEXTS[:2]] for path in found}
    assert held == {paths[0]: [True, False], paths[1]: [False, True]}


@pytest.mark.parametrize(
    "answer",
    [404, 403, story(SUMMARY, title="页面不存在"), Response(302, {"location": "/"}, b"")],
    ids=["missing", "refused", "error page", "moved"],
)
def test_a_missing_page_loses_nothing_else(database, answer):
    article = winners(visit(database, paged() | {SECOND: answer}).log)[FIRST]
    assert (article.text, article.whole) == (f"{TEXTS[0]}\n{TEXTS[2]}", False)


def test_without_its_first_page_an_article_begins_at_the_second(database):
    visitor = visit(database, paged(listed=PATHS) | {FIRST: 404})
    assert texts(visitor.log) == {SECOND: "\n".join(TEXTS[1:])}


def test_a_page_that_robots_txt_forbids_is_passed_over(database):
    visitor = visit(database, paged() | {"/robots.txt": f"User-agent: *\nDisallow: {SECOND}"})
    assert visitor.asked == ["/", FIRST, THIRD]


def test_a_page_that_failed_is_filled_in_after_a_restart(database):
    visitor = visit(database, paged() | {SECOND: 500})
    assert not visitor.is_whole
    visitor.pages = paged()
    visitor.restart()
    visitor.poll()
    assert texts(visitor.log) == {FIRST: WHOLE}


def test_a_revisit_replaces_the_article_only_with_all_of_its_pages(database):
    visitor = visit(database, paged(), revisit_seconds=60)
    visitor.pages |= {FIRST: story(SUMMARY, words(PATHS, 0)), SECOND: 404}
    visitor.poll()
    assert texts(visitor.log) == {FIRST: WHOLE}
    visitor.pages = paged() | {FIRST: story(SUMMARY, numbers(PATHS, 0))}
    visitor.poll()
    assert texts(visitor.log) == {FIRST: "\n".join([SUMMARY, *TEXTS[1:]])}


@pytest.mark.parametrize(
    ("text", "count"), [("第{}段，还没完。", MAX_PAGES), (SUMMARY, 1 + MAX_REPEATS)]
)
def test_an_endless_pager_is_left(database, monkeypatch, text, count):
    monkeypatch.setattr(hints, "MAX_SOURCE_BYTES", 1000)

    def pages(path):
        number = int(path.partition("=")[2] or 1)
        pager = link(f"{FIRST}?page={number + 1}", "下一页")
        article = f"<title>{TITLE}</title><h1>{TITLE}</h1><p>{text.format(number)}<p>{pager}"
        return link(FIRST, TITLE) if path == "/" else article

    visitor = visit(database, pages)
    assert len(visitor.asked) == 1 + count
    assert texts(visitor.log)[FIRST].endswith(text.format(count))


def test_a_mended_rule_reads_every_page_again(database):
    log = visit(database, paged(), SiteRule(article_pattern="/n/", body="h1 + div, .text")).log
    assert texts(log) != {FIRST: WHOLE}
    assert texts(log, SiteRule(body=".text")) == {FIRST: WHOLE}


def test_a_token_is_not_carried_to_the_next_page(database):
    token = "4f7a1c9eB2d84f7a1c9eB2d8"
    log = visit(database, paged(head=f'<meta name="csrf-token" content="{token}">')).log
    sources = hints.read_hint(log[-1].context).earlier.sources
    assert [token in source.html for source in sources] == [False, False]


@pytest.mark.parametrize(
    "erased", [Erased({BASE + FIRST}), Erased(before=at(WHEN) + 1)], ids=["by id", "by time"]
)
def test_erasing_covers_every_page(database, erased):
    visitor = visit(database, paged() | {THIRD: 500})
    contexts = "SELECT context FROM requests WHERE context != ''"
    assert TEXTS[0] in database.execute(contexts).fetchone()[0]
    database.commit()
    redact_frontier(database, erased)
    earlier = hints.read_hint(database.execute(contexts).fetchone()[0]).earlier
    assert (earlier.article.title, earlier.article.text, earlier.sources) == ("", "", [])
    visitor.pages = paged()
    visitor.poll()
    assert len(visitor.log) == 2
    for readable in (True, False):
        for page in visitor.log[not readable :]:
            left, _ = Redactor(erased, Settings().analysis).redact(page, readable)
            assert (left.body, left.context, left.remains.documents) == (b"", "", [])


def test_erasing_a_headline_in_the_sidebar_leaves_the_article_whole(database):
    erased = Erased({"other"}, 0, sorted(digests_of(OTHERS[0], "")))
    last = visit(database, paged()).log[-1]
    assert not hints.read_hint(redact_context(last.context, last.url, erased)).earlier.sources
    left, _ = Redactor(erased, Settings().analysis).redact(last)
    assert OTHERS[0].encode() not in encode(left)
    assert texts([left]) == {FIRST: WHOLE}


def test_later_pages_are_saved_under_their_articles_name(database, tmp_path):
    saved = SavedPages([site(save_folder="kept")], tmp_path)
    for page in visit(database, paged()).log:
        saved.save(page)
    assert len(list((tmp_path / "kept" / parts_folder_name(BASE + FIRST)).iterdir())) == 2
    project = SimpleNamespace(
        folder=tmp_path, settings=Settings(sources=(site(save_folder="kept"),))
    )
    remove_saved_pages(project, [BASE + FIRST])
    assert not list((tmp_path / "kept").iterdir())
