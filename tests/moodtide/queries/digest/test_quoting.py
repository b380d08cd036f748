"""Which posts are quoted, and what is left of them."""

import unicodedata

import pytest

from moodtide.queries.digest.excerpts import LENGTH, excerpt, quotable
from moodtide.queries.digest.quoting import account, opinions, web_link


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("#話題# 這也太過分了，誰來管管？ #另一個#", "這也太過分了，誰來管管？"),
        ("都在说 #电池鼓包# 这件事", "都在说 #电池鼓包# 这件事"),
        ("#电池鼓包#", "#电池鼓包#"),
        ("同意//@小禾_01:问问＠阿木-Lee 吧", "同意//@…:问问@… 吧"),
        ("回复@小禾:没错", "没错"),
        ("Lily·小禾 #话题# 真吓人 Lily·小禾的微博视频", "真吓人"),
        (
            "【抽查结果公布】三成不合格。（记者 小禾） http://t.cn/A6x",
            "【抽查结果公布】三成不合格。",
        ),
        ("有事写信给 xiaohe@example.org 吧", "有事写信给 吧"),
        ('<script>alert("1")</script> \\', '<script>alert("1")</script> \\'),
    ],
)
def test_a_quotation_is_as_written_but_names_no_account(written, quoted):
    assert quotable("", written) == quoted


def test_an_excerpt_reaches_the_phrase_that_it_is_quoted_for():
    text = "先说些别的。" * 60 + "商家必须賠償。" + "再说些别的。" * 60
    assert excerpt(text, ["赔偿"]).startswith("…商家必须賠償。")
    assert excerpt(text).startswith("先说")
    assert excerpt(text).endswith("。…")
    assert len(excerpt(text)) <= LENGTH + 1


def test_an_excerpt_breaks_no_tibetan_stack():
    text = "བསྒྲུབས་" * 40
    for length in range(20, 30):
        kept = excerpt(text, length=length).removesuffix("…")
        assert not unicodedata.category(text[len(kept)]).startswith("M")


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", " https://a.org", "data:text/html,x", "//a.org", "https://", "http://[",
     "https://me:secret@a.org/", "https://a.org/\n"],
)  # fmt: skip
def test_only_plain_web_addresses_are_linked(url):
    assert web_link(url) == ""
    assert web_link("HTTPS://a.org/1?b=2") == "HTTPS://a.org/1?b=2"


def posts(*texts):
    counts = dict.fromkeys(("likes", "comments", "reposts"))
    return [{"id": text, "title": "", "text": text, "kind": "personal", **counts} for text in texts]


def test_posts_that_ride_on_a_hashtag_are_quoted_last():
    rider, stray, short, apt = found = posts(
        "电池这事先不说了，看看别的吧 #a# #b# #c# #d# #电池#",
        "#电池# 今天的股票又跌了，真是气死人了",
        "电池垃圾",
        "电池鼓包了还不给换，真是气死人了",
    )
    assert opinions(found, ["电池"]) == [apt, short, stray, rider]


def test_an_account_holds_the_facts_that_most_posts_repeat():
    found = posts("选购电池时看清标签", "电池起火", "多款电池起火，厂家召回", "听说厂家召回了")
    assert account(found, ["电池"]) is found[2]
