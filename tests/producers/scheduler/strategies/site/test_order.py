from math import sqrt

import pytest

from producers.scheduler.strategies.site.order import Group, GroupSimilarity, priorities
from schemas.settings.watches import Watch
from tests.producers.scheduler.site_rig import Visitor, articles, page, story

WATCHES = [Watch(name="tea", any=("茶叶",)), Watch(name="other", any=("正文",))]
TREE = {
    "/": page(1, 甲="/x/", 乙="/y/"),
    "/x/": page(2, 丙="/x/z/"),
    "/x/z/": page(3),
    "/y/": page(4),
}


def sections():
    """Four of 60 articles each. Half of the third's are about tea, and no anchor says so."""
    pages = {"/": page(甲="/k/", 乙="/l/", 丙="/m/", 丁="/n/")}
    for place, name in enumerate("klmn"):
        pages[f"/{name}/"] = page(*range(100 * place, 100 * place + 60))
    return pages | {f"/a/{number}.html": story("茶叶") for number in range(201, 260, 2)}


def test_an_untried_group_inherits_by_the_overlap_of_features():
    near = Group(frozenset("ab"), fetched=4, relevant=3)
    far = Group(frozenset("acde"), fetched=10, relevant=1)
    similarity = GroupSimilarity([near, far, Group(frozenset("abc"))])
    to_near, to_far = 2 / sqrt(3 * 2), 1 / sqrt(3 * 4)
    expected = (to_near * 0.75 + to_far * 0.1) / (to_near + to_far)
    assert similarity.inherited(frozenset("abz")) == pytest.approx(expected)
    assert similarity.inherited(frozenset("z")) == 0


@pytest.mark.parametrize(
    ("change", "depth"),
    [({"relevant": 1}, 1), ({"anchor_match": 0}, 1), ({"misses": 3}, 1), ({}, 2)],
)
def test_what_counts_for_and_against_a_link(change, depth):
    usual = {"features": frozenset(), "anchor_match": 1, "fetched": 9, "relevant": 5, "misses": 1}
    groups = {"worse": Group(**usual | change), "better": Group(**usual)}
    scores = priorities(groups, {"worse": depth, "better": 1})
    assert scores["better"] > scores["worse"]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("breadth", "/ /a/1.html /x/ /y/ /a/2.html /x/z/ /a/4.html /a/3.html"),
        ("depth", "/ /a/1.html /x/ /a/2.html /x/z/ /a/3.html /y/ /a/4.html"),
    ],
)
def test_the_order_of_a_paced_crawl(database, order, expected):
    assert Visitor(database, TREE, order=order, pause_seconds=1).poll() == expected.split()


@pytest.mark.parametrize("order", ["breadth", "depth", "focused"])
@pytest.mark.parametrize("budget", [1, 3])
def test_what_a_budget_leaves_waits_and_is_a_gap_until_it_is_read(database, order, budget):
    visitor = Visitor(database, TREE, watches=WATCHES, order=order, budget=budget)
    assert len(visitor.poll()) == budget
    assert "The budget is spent" in visitor.rig.source.advice
    for _ in range(30):
        assert not visitor.is_whole
        visitor.restart()
        assert len(visitor.poll()) <= budget
        if len(visitor.documents) == 4:
            break
    assert sorted(articles(visitor.documents)) == [1, 2, 3, 4]


def test_a_gap_of_the_budget_closes(database):
    visitor = Visitor(database, {"/": page(1, 2, 3, 4)}, budget=3)
    assert [(articles(visitor.poll()), visitor.is_whole) for _ in range(2)] == [
        ([1, 2], False),
        ([3, 4], True),
    ]


def test_retries_spend_no_budget(database):
    visitor = Visitor(database, {"/": page(1, 2, 3), "/a/1.html": 500}, budget=3)
    assert sorted(articles(visitor.poll())) == [1, 1, 1, 1, 2]


def test_a_focused_crawl_finds_the_section_and_remembers_it(database):
    settings = {"order": "focused", "focus": ("tea",), "pause_seconds": 0.001, "budget": 30}
    visitor = Visitor(database, sections(), watches=WATCHES, **settings)
    assert sum(200 <= number < 300 for number in articles(visitor.poll())) >= 18
    visitor.restart()
    assert {number // 100 for number in articles(visitor.poll())} == {2}


def test_an_anchor_that_matches_goes_first(database):
    pages = {"/": page(1, 2, 今年的茶葉涨价了="/a/3.html")}
    visitor = Visitor(database, pages, watches=WATCHES, order="focused", budget=2)
    assert articles(visitor.poll()) == [3]
