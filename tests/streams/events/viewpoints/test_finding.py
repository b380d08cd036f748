"""From texts to viewpoints, with no store."""

import pytest

from benchmarks.viewpoints import documents_of, incident
from schemas.settings.vocabulary import Vocabulary
from streams.events.viewpoints import finding
from streams.events.viewpoints.wording import asks, clauses_of, stands_alone
from streams.text.words import segmenter_for
from tests.support.remarks import REMARKS, REPORT, RETOLD, TAG

SAID = [text for texts in REMARKS.values() for text in texts]


def opinion_of(texts, authors=None):
    """A post's id is its text."""
    rows = [
        {"id": text, "text": f"{TAG}{text}", "author": author}
        for text, author in zip(texts, authors or range(len(texts)), strict=True)
    ]
    return finding.opinion_of(documents_of(rows), segmenter_for(Vocabulary()))


def members(opinion):
    return [{id_ for _, id_ in viewpoint.posts} for viewpoint in opinion.viewpoints]


def test_each_thing_said_is_one_viewpoint_and_the_rest_is_left_over():
    opinion = opinion_of(SAID)
    for found, name in zip(members(opinion), ("dear", "tasty", "accounts"), strict=True):
        assert found <= set(REMARKS[name])
        assert len(found) >= len(REMARKS[name]) - 1
    assert {id_ for _, id_ in opinion.left_over} == set(SAID).difference(*members(opinion))
    dear, tasty, accounts = opinion.viewpoints
    assert "太贵" in dear.label
    assert (tasty.emotion, tasty.target, tasty.asks) == ("joy", "红烧肉", False)
    assert accounts.asks
    assert accounts.label.endswith("公开账目")
    for viewpoint in opinion.viewpoints:
        assert len({quote.id for quote in viewpoint.quotes}) == 2
        assert all(quote.text in quote.id for quote in viewpoint.quotes)


def test_news_is_no_voice_and_its_words_are_no_viewpoint():
    opinion = opinion_of([*SAID, REPORT, f"{REPORT}转", REPORT.partition("】")[2], *RETOLD])
    assert members(opinion) == members(opinion_of(SAID))
    assert opinion.voices == len(SAID) + len(RETOLD)


def test_an_author_and_a_wave_of_copies_are_one_voice_each():
    rant = [
        f"{n}号窗口的{dish}真难吃"
        for n, dish in enumerate(["包子", "面条", "炒饭", "米线", "饺子"])
    ]
    copies = [f"我们坚决支持食堂的一切决定，请大家多多理解和包容{n}" for n in range(30)]
    authors = [*range(len(SAID)), *["one"] * len(rant), *range(100, 130)]
    opinion = opinion_of([*SAID, *rant, *copies], authors)
    assert members(opinion) == members(opinion_of(SAID))
    assert opinion.voices == len(SAID) + 2


@pytest.mark.parametrize(
    "texts", [[], ["哈哈哈", "😀", "ok"], REMARKS["other"], SAID[:1], [REPORT]]
)
def test_nothing_is_invented_where_little_is_said(texts):
    assert opinion_of(texts).viewpoints == []


def test_a_quotation_is_as_it_was_written():
    written = [
        "一碗麵要２０塊，真的太貴了！",
        "這也太貴了吧，比外面還離譜",
        "剛打完菜才發現，確實太貴了",
    ]
    [viewpoint] = opinion_of([f"@小禾 {text}[怒]" for text in written]).viewpoints
    assert {quote.text for quote in viewpoint.quotes} < set(written)


def test_a_fond_remark_in_an_angry_post_is_not_called_angry():
    rants = ["凭什么让消费者买单", "商家太黑心了", "监管的人去哪了"]
    fond = ["这款壳真的很好看", "这款壳确实很好看", "不过这款壳真的好看"]
    found = opinion_of([f"{one}。{other}" for one, other in zip(rants, fond, strict=True)])
    assert [one.emotion for one in found.viewpoints if "好看" in one.label] == ["joy"]


def test_a_noun_that_only_two_voices_share_is_no_target():
    said = ["这个级别真的太高了", "他们的级别确实太高了", "我们不在一个级别"]
    [viewpoint] = opinion_of(said).viewpoints
    assert (len(viewpoint.posts), viewpoint.target) == (2, None)


def test_too_many_voices_are_cut_short_and_that_is_told(monkeypatch):
    assert not opinion_of(SAID).sampled
    monkeypatch.setattr(finding, "MOST_VOICES", 10)
    opinion = opinion_of(SAID)
    assert (opinion.sampled, opinion.voices) == (True, 10)


def test_the_demos_incident_shows_the_fear_and_what_people_ask_for():
    found = finding.opinion_of(documents_of(incident()), segmenter_for(Vocabulary())).viewpoints
    assert 3 <= len(found) <= 7
    assert any("召回" in one.label and one.emotion == "anger" for one in found if one.asks)
    assert "fear" in [one.emotion for one in found]


def test_clauses_lose_what_only_links_them():
    text = "#话题# 但是我觉得 iPhone 17 涨了3.5%太离谱 所以不买了[怒]好吧 //@小禾:别人的话"
    assert list(clauses_of(text)) == ["iPhone 17 涨了3.5%太离谱", "不买了"]


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        *(
            (one, True)
            for one in ("必须严惩", "赶紧退款", "别再装死", "能不能出个低糖版", "希望早日整改")
        ),
        *((one, False) for one in ("赶紧关机了", "希望大家平平安安", "应该是假的吧", "别人都很好")),
        ("学车不一定要去驾校", False),
    ],
)
def test_asking(clause, expected):
    assert asks(clause) == expected


@pytest.mark.parametrize(
    "clause", ["如果真的涨价", "也没有人来管", "排队打饭的时候", "他说“真的太贵", "贵"]
)
def test_a_part_of_a_sentence_is_no_label(clause):
    assert not stands_alone(clause)
