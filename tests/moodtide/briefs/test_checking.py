"""What of a model's answer is kept."""

import json

import pytest

from moodtide.briefs.checking import checked
from moodtide.briefs.dossier import Dossier
from moodtide.briefs.failures import UnwrittenError
from moodtide.queries.digest.rows import Quote

DOSSIER = Dossier(
    say=None,
    subject="手机壳",
    facts={"F1": "“9块9的手机壳还敢买吗” has 255 posts."},
    posts={"P1": Quote(0, "太恶心了！99%的人都中招", ""), "P2": Quote(0, "必须赔偿", "")},
    terms=frozenset({"七夕", "iphone17", "三成", "300人", "上万人", "翻倍", "half", "3d"}),
)
SOUND = "People are upset. "


def analysis(text, cites=("F1", "P1")):
    answer = {
        "opinion": [{"text": text, "cites": cites}],
        "outlook": [{"text": SOUND, "cites": ["F1"]}],
    }
    return checked(json.dumps(answer), DOSSIER)


@pytest.mark.parametrize(
    "sentence",
    [
        "一些网民十分担心，进一步要求第三方检测，这是主要诉求之一。",
        "有人说“太恶心了！”，语气强烈。",
        "The story “9块9的手机壳还敢买吗” spread.",
        "七夕前后，iPhone 17 的讨论也不少。",
        "万一属实，老百姓千万不能再用，3D 打印的也一样。",
        "Events unfold, and one post says ‘太恶心了’ of it.",
        "People's worry isn't over, and the makers' reply is often doubted.",
    ],
)
def test_a_sound_sentence_is_kept(sentence):
    found = analysis(sentence)
    assert (found.topics["opinion"][0].text, found.dropped) == (sentence, 0)


@pytest.mark.parametrize(
    "sentence",
    [
        *("It has 255 posts.", "共有２５５条。", "约有三成网民愤怒。", "百分之八十的人反对。"),
        *("过半网民不满。", "一成网民不满。", "声量翻了一番。", "叁佰人受害。", "有300人受害。"),
        *("Half of them are angry.", "It rose by forty per cent.", "Anger dou\u200bbled."),
        *("有⑧人。", "有༣人。", "有Ⅷ人。", "“99%”的网民支持。", "“255 posts” are there."),
        *("See https://example.org/a now.", "访问 ｅｘａｍｐｌｅ．ｏｒｇ 领奖。", "请联系 @某人。"),
        *("<img src=x> is here.", "[Look](x) here."),
        *("有人说“厂家已经道歉”。", "有人说「必须赔偿」。", "One says 'it is all a lie' today."),
        "有人说“太恶心了。",
        *("有一万一。", "一千万不满的网民。", "数千万不满的网民。", "一人死亡。", "上万人受害。"),
        *("声量翻倍。", "At least 3 died.", "A sixth are angry.", "It rose a hundredfold."),
        *(
            "约twenty人受害。",
            "Anger dou\ufe0fbled.",
            "访问example。com领奖。",
            "访问领奖.cn即可。",
        ),
        *("One says 'it isn't true' today.", "One says ‘太恶心了’s a lie’ today."),
        *("厂家发布了《致歉声明》。", "有人说｢厂家已经道歉｣。", "有人说❝厂家已经道歉❞。"),
    ],
)
def test_a_figure_a_link_or_an_invented_quotation_costs_its_sentence(sentence):
    found = analysis(SOUND + sentence)
    assert (found.topics["opinion"][0].text, found.dropped) == (SOUND.strip(), 1)


@pytest.mark.parametrize("cites", [[], ["P9"], ["F1", "P9"]])
def test_a_point_must_cite_what_exists(cites):
    assert list(analysis(SOUND, cites).topics) == ["outlook"]


def test_an_id_in_the_text_is_a_citation_and_not_a_figure():
    (point,) = analysis("有人要求“必须赔偿”[P2]。", ["F1"]).topics["opinion"]
    assert (point.text, point.cites) == ("有人要求“必须赔偿”。", ["F1", "P2"])


def test_a_point_is_cut_at_the_end_of_a_sentence():
    found = analysis(SOUND * 60)
    assert (found.topics["opinion"][0].text, found.dropped) == ((SOUND * 55).strip(), 5)


def test_reasoning_and_a_code_fence_are_passed_over():
    answer = json.dumps({"happened": [{"text": SOUND, "cites": ["F1"]}] * 5})
    found = checked(f"<think>{{99}}</think>\n```json\n{answer}\n```", DOSSIER)
    assert len(found.topics["happened"]) == 3


def test_an_answer_that_mostly_fails_is_refused_whole():
    with pytest.raises(UnwrittenError, match="unsupported"):
        analysis("It has 1. It has 2.")


@pytest.mark.parametrize(
    "answer", ["", "Sure!", "{}", '{"happened": "x"}', '{"a":' + "[" * 9999 + "}"], ids=len
)
def test_nonsense_is_refused(answer):
    with pytest.raises(UnwrittenError, match="unreadable"):
        checked(answer, DOSSIER)
