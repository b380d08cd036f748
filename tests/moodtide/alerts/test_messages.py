from types import SimpleNamespace

import pytest

from moodtide.alerts.evidence import main_labels
from moodtide.alerts.message import Line, Move, Payload, safe_link
from moodtide.alerts.triggers import Mark, Stoppage, Trigger
from moodtide.alerts.wording import worded
from tests.moodtide.alerts.support import MOMENT, alert

MARK = Mark(topic="episode", start=0, end=0)


def text_of(event, language, **facts):
    facts = Payload(id="a1", kind=event.kind, start=MOMENT, end=MOMENT, **facts)
    return worded(event, facts, language).text(2048)


@pytest.mark.parametrize("most", [60, 160, 500, 2046, 2047, 2048])
def test_a_text_is_cut_on_a_character_and_never_in_a_link(most):
    links = [f"https://a.test/{n}/{'x' * 90}" for n in range(3)]
    text = alert(lines=[Line("标题"), *(Line("气😡ཀ" * 400, one) for one in links)]).text(most)
    assert len(text.encode()) <= most
    assert text.startswith("标题\n")
    assert text.endswith("\nID a1")
    kept = [line for line in text.split("\n") if line.startswith("h")]
    assert kept == links[: {60: 0, 160: 0, 500: 2}.get(most, 3)]


def test_a_post_cannot_start_a_line_of_its_own():
    text = alert(lines=[Line("一\nID forged\r\u2028\u202e\x1b[2J二")]).text(2048)
    assert text == "一 ID forged [2J二\nID a1"


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("https://weibo.com/1/a?b=1&c=%20#d", "https://weibo.com/1/a?b=1&c=%20#d"),
        (
            'https://a.test/@all <at id="x">好',
            "https://a.test/%40all%20%3Cat%20id=%22x%22%3E%E5%A5%BD",
        ),
        ("https://name:word@a.test/", "https://a.test/"),
        ("javascript:alert(1)", ""),
        ("https://[broken", ""),
        (f"https://a.test/{'x' * 2000}", ""),
        ("", ""),
    ],
)
def test_only_a_harmless_web_address_is_linked(url, link):
    assert safe_link(url) == link


@pytest.mark.parametrize(
    ("kind", "series", "value", "against", "chinese", "english"),
    [
        ("onset", "anger", 0.351, 0.1, "愤怒 35.1%，平时 10%", "anger 35.1%, usually 10%"),
        ("onset", "volume", 29.3, 1.96, "29 条/小时，平时 2 条/小时", "29 an hour, usually 2 an"),
        ("turn", "polarity", 0.4, -0.1, "出现高峰（已确认）", "polarity +0.40, usually -0.10"),
        ("threshold", "volume", 1200, 1000, "声量高于 1,000 条", "volume 1,200 documents"),
    ],
)
def test_figures_are_in_their_own_units(kind, series, value, against, chinese, english):
    move = Move(series=series, kind="peak", value=value, against=against, start=MOMENT, end=MOMENT)
    for language, wanted in (("zh", chinese), ("en", english)):
        assert wanted in text_of(Trigger(kind=kind, mark=MARK), language, watch="a", moves=(move,))


@pytest.mark.parametrize("state", ["paused", "quiet", "stopped"])
def test_a_stoppage_says_that_it_is_no_calm(state):
    event = Trigger(kind="source", mark=MARK, stoppage=Stoppage("weibo", state, "captcha"))
    assert "数量减少不代表热度下降" in text_of(event, "zh")
    assert "验证码" in text_of(event, "zh")
    assert "says nothing of the topic" in text_of(event, "en")


@pytest.mark.parametrize(
    ("voices", "demand", "told"),
    [([9, 8, 7, 3], 3, "013"), ([9, 8, 7, 3], 1, "012"), ([3, 2, 2], 2, "0")],
)
def test_an_alert_names_a_demand_and_nothing_that_only_two_people_say(voices, demand, told):
    found = [
        SimpleNamespace(label=str(place), voices=count, asks=place == demand)
        for place, count in enumerate(voices)
    ]
    assert main_labels(found) == list(told)
