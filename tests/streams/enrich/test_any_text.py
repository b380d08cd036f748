"""What holds for any text. The texts are seeded jumbles of what trips cleaners up."""

import random

import msgspec
import pytest

from schemas.formats.folding import simplify
from schemas.matcher import Matcher
from schemas.messages.documents import Document
from schemas.settings.vocabulary import Vocabulary, WordSettings
from schemas.settings.watches import Watch
from streams.core.labels import SCALE
from streams.enrich.analyzer import Analyzer
from streams.text.words import segmenter_for

PIECES = (
    *"#@[]【】:：/ \n\r\t\0.,。…-_·LOcd1é好的頭の네ཀ་😭🏻\u200b\u200d\ue627\u0301\ufe0f\U00020000ﷺ",
    *("//@小禾:", "http://", "t.cn/", "www.", "的微博视频", "网页链接", "...全文", "收起", "超话"),
    *("转发微博", "回复@", "抱歉，此微博", "[泪]", "图书馆", "开心", "气死", "iPhone", "2026年"),
)
OWN_WORDS = ("馆开", "好的", "*d1", "图书", "o c", "ཀ་ཀ", "气死 0", "phone")

words_of = segmenter_for(Vocabulary()).words


def jumble(dice):
    pieces = dice.choices(PIECES, k=dice.randrange(30))
    strays = (dice.randrange(0xD800), dice.randrange(0xE000, 0x110000))
    pieces += map(chr, strays[: dice.randrange(3)])
    dice.shuffle(pieces)
    return "".join(pieces)


def documents(seed, count=400):
    dice = random.Random(seed)
    return [
        Document(
            id="",
            posted_at=0,
            text=jumble(dice),
            title=jumble(dice) * (dice.random() < 0.2),
            quoted=jumble(dice) * (dice.random() < 0.2),
        )
        for _ in range(count)
    ]


@pytest.fixture(scope="module")
def analyzer(scorer):
    return Analyzer(scorer)


def watches_of(analysis):
    watch = Watch(name="library", any=("图书馆", "a b"), none=("iphone",))
    return Matcher([watch]).match(analysis.folded, analysis.kind)


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_an_analysis_that_can_be_stored(analyzer, seed):
    analyses = analyzer.read(documents(seed))
    assert {analysis.score is None for analysis in analyses} == {True, False}
    for analysis in analyses:
        assert watches_of(analysis) in ([], ["library"])
        assert analysis.score is None or sum(analysis.score.shares) == SCALE
        lines = analysis.title_cut.split("\n")
        assert len(lines) == 1 + len(set(analysis.hashtags)) == 1 + len(analysis.hashtags)
        assert all(
            tag and tag == tag.strip().lower() and "#" not in tag for tag in analysis.hashtags
        )
        for line in (*lines, analysis.body_cut):
            assert "\0" not in line
            assert line.splitlines() == [line.lower()] * bool(line)
    assert len(msgspec.json.decode(msgspec.json.encode(analyses))) == len(analyses)


@pytest.mark.parametrize("seed", range(3))
def test_an_analysis_depends_on_neither_its_batch_nor_its_place(analyzer, seed):
    batch = documents(seed)
    together = analyzer.read(batch)
    assert [analyzer.read([document])[0] for document in batch] == together
    assert analyzer.read(batch[::-1]) == together[::-1]


@pytest.mark.parametrize("seed", range(3))
def test_words_keep_every_letter_and_digit_in_order(seed):
    for document in documents(seed):
        text = simplify(document.text)
        kept = "".join(words_of(text))
        assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


@pytest.mark.parametrize("dictionary", [(), OWN_WORDS])
@pytest.mark.parametrize("seed", range(3))
def test_cutting_only_adds_tabs_and_drops_tshegs(seed, dictionary):
    segmenter = segmenter_for(WordSettings(dictionary=dictionary).vocabulary)
    for document in documents(seed):
        text = simplify(document.text)
        tokens = segmenter.cut(text).split("\t")
        assert all(tokens) or tokens == [""]
        assert "".join(tokens).replace("་", "") == " ".join(text.lower().split()).replace("་", "")


@pytest.mark.parametrize("seed", range(3))
def test_a_hashtag_in_front_changes_no_score(analyzer, seed):
    dice = random.Random(seed)
    words = ("开心", "气死", "图书馆", "[泪]", "😭", " ", "，", "wow", "//@小禾:", "@阿青 ")
    texts = ["".join(dice.choices(words, k=6)) for _ in range(200)]

    def scores(tag):
        batch = [Document(id="", posted_at=0, text=tag + text) for text in texts]
        return [analysis.score for analysis in analyzer.read(batch)]

    assert scores("#太可怕了#") == scores("")


@pytest.mark.parametrize(
    "unit",
    [
        "#",
        "#好# ",
        " ",
        "\n",
        "【",
        "[",
        "@",
        "a",
        "a.",
        "a@",
        "1",
        "一",
        "哈",
        "L",
        "aé",
        "ཀ",
        "//@a",
        "www.",
        "(",
        "(记者 ",
        " 来源:",
        "a-",
        "1月1日电",
        "的微博",
        "\ue627",
        "😭\u200d",
        "\u0301\u0316",
        "\u0f72\u0f71",
        "\uff9e\u0301",
    ],
    ids=ascii,
)
def test_a_long_run_of_anything_is_read_to_its_end(analyzer, unit):
    """At this length, a step that takes quadratic time runs into the suite's time-out."""
    text = unit * (200_000 // len(unit)) + "\n的微博视频 超话 全文 http://t.cn/a é 图书馆"
    (analysis,) = analyzer.read([Document(id="", posted_at=0, text=text)])
    assert (analysis.body_cut[-4:], watches_of(analysis)) == ("\t图书馆", ["library"])
    assert words_of(simplify(text))[-1] == "图书馆"
