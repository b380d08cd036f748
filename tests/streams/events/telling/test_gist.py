import random
from collections.abc import Sequence

from schemas.settings.vocabulary import Vocabulary
from streams.emotion.series.totals import VOICES
from streams.events.bursts.chains import events_from
from streams.events.bursts.parts import Part, Subject
from streams.events.telling.gist import Gist, gist_of, gists_of
from streams.events.telling.headlines import LONGEST
from streams.text.words import segmenter_for
from tests.support.told import documents_of

SEGMENTER = segmenter_for(Vocabulary())
REMARKS = [
    "电池鼓包了，客服到底怎么回事",
    "我的电池也发烫，还要等多久才能退款",
    "召回是应该的，电池安全不能含糊",
    "刚买一个月就召回，申请退款了",
    "客服说可以退款，先把电池拆下来",
    "家里有两个，看到召回赶紧拔了插头",
    "退款流程太麻烦，客服电话打不通",
    "飞机上还能带吗，有点担心电池",
]
PRAISE = "用了三年从来没有出过问题，永远支持良心国货品牌，大家不要被带节奏"
REPORT = "8月12日，青禾公司宣布召回三款充电宝，称部分电芯存在过热风险"


def gist(texts: Sequence[str | tuple[str, str]]) -> Gist:
    return gist_of(documents_of(texts), SEGMENTER)


def test_a_slogan_is_given_the_product_that_it_leaves_out():
    posts = [f"#开出去开心去# {remark}，青禾Z7T" for remark in REMARKS]
    assert gist(posts).headline == "开出去开心去（青禾Z7T）"


def test_the_headline_is_the_hashtag_that_says_who_did_what() -> None:
    tags = ["#青禾# #好物分享季#", "#青禾# #青禾召回三款PD充电宝#"]
    posts = [f"{tags[at % 2]} {remark}" for at, remark in enumerate(REMARKS)]
    told = gist([tags[1].lower(), *posts])
    assert told.headline == "青禾召回三款PD充电宝"
    assert {"电池", "退款", "客服", "召回"} <= set(told.words)
    assert not {"到底", "怎么", "还要", "好物", "分享"} & set(told.words)


def test_a_title_beats_a_hashtag_of_bare_keywords() -> None:
    posts = [f"#青禾 充电宝# {remark}" for remark in REMARKS]
    assert gist([*posts, f"【青禾召回充电宝，电池可退款】{REPORT}"]).headline == (
        "青禾召回充电宝，电池可退款"
    )


def test_without_hashtags_or_titles_it_is_a_sentence_that_states_the_facts() -> None:
    posts = [f"{('青禾', '充电宝')[at % 2]}，{remark}" for at, remark in enumerate(REMARKS)]
    assert gist([*posts, "青禾宣布召回充电宝并退款。我觉得还行吧"]).headline == (
        "青禾宣布召回充电宝并退款"
    )


def test_a_short_hashtag_that_everyone_uses_beats_one_persons_sentence() -> None:
    assert gist([f"#仓库起火# {remark}" for remark in REMARKS]).headline == "仓库起火"


def test_a_piece_of_a_name_is_made_whole_and_scraps_and_initials_are_left_out() -> None:
    said = ["{}来了", "为{}点赞", "原来是{}送的"]
    posts = [f"#村民送杨超越5头猪# {one.format('杨超越')}，5头猪 ycy WTT" for one in said]
    words = gist(posts).words
    assert {"杨超越", "wtt"} <= set(words)
    assert not {"超越", "头猪", "ycy"} & set(words)


def test_one_author_cannot_choose_the_headline() -> None:
    honest = documents_of([f"#青禾召回三款充电宝# {remark}" for remark in REMARKS])
    spam = documents_of([f"#点击领取青禾优惠券啦# 第{n}波福利{'送' * n}" for n in range(40)])
    spam = [one._replace(id=f"spam{one.id}", cut=one.cut._replace(author=99)) for one in spam]
    assert gist_of(honest + spam, SEGMENTER).headline == "青禾召回三款充电宝"


def test_articles_are_told_by_a_title_in_either_language() -> None:
    chinese = [
        ("青禾召回三款充电宝", f"{REPORT}。充电宝可以退款。"),
        ("一周消费新闻回顾", "青禾召回充电宝。另有多地发放消费券。"),
    ]
    assert gist(chinese).headline == "青禾召回三款充电宝"
    title = "བལ་ཡུལ་དུ་ས་ཡོམ་ཆེན་པོ་བརྒྱབ་པ།"
    told = gist([(title, "བལ་ཡུལ་དུ་ས་ཡོམ་བརྒྱབ་ནས་ཁང་པ་མང་པོ་ཞིག་འདུག")])
    assert told.headline == title
    assert "ས་ཡོམ" in told.words


def test_a_long_title_is_cut_and_no_words_give_no_headline() -> None:
    headline = gist([("青禾召回充电宝" * 20, "")]).headline
    assert (len(headline), headline[-1]) == (LONGEST, "…")
    assert gist(["", "[泪]"]) == gist([]) == Gist("", [], 0, "")


def test_copied_praise_is_copying_but_copied_news_and_a_few_common_words_are_not() -> None:
    passed_on = [REPORT, "太吓人了", "青禾召回三款充电宝，快看看家里", f"//@小禾:{REMARKS[1]}"]
    tagged = [f"#青禾召回三款充电宝# {text}" for text in [*REMARKS, *passed_on * 9]]
    assert gist(tagged).copies == 0
    told = gist([*tagged, *(f"{PRAISE}{'！' * n}" for n in range(5))])
    assert (told.copies, told.copied_id) == (5, f"post{len(tagged):04}")


def test_a_large_event_has_every_copy_counted_and_any_order_gives_one_gist() -> None:
    documents = documents_of(
        [f"#青禾召回三款充电宝# {text}" for text in [*REMARKS, *[PRAISE] * 400]]
    )
    told = gist_of(documents, SEGMENTER)
    assert told.copies == 400
    random.Random(1).shuffle(documents)
    assert gist_of(documents, SEGMENTER) == told


def test_events_that_are_told_together_keep_to_their_own_posts() -> None:
    recall = documents_of([f"#青禾召回三款充电宝# {remark}" for remark in REMARKS])
    rain = documents_of([f"#江城暴雨导致地铁停运# 积水{'很深' * n}，绕行{n}站" for n in range(5)])
    first, none, second = gists_of([recall, [], rain], SEGMENTER)
    assert (first.headline, none.headline) == ("青禾召回三款充电宝", "")
    assert second.headline == "江城暴雨导致地铁停运"
    assert not set(first.words) & set(second.words)


def test_a_wave_of_copies_on_a_later_and_quieter_day_is_still_shown() -> None:
    sums = [0] * VOICES.start
    subject = Subject(*[0] * len(Subject._fields))._replace(name="", profile=[])
    first = Part(
        "event",
        0,
        "20260812-a",
        "",
        [subject],
        [(1, "a")],
        [1] * 50,
        Gist("召回", [], 0, ""),
        sums,
        sums,
    )
    later = first._replace(id="20260814-b", subjects=[], gist=Gist("支持", [], 40, "b"))
    (event,) = events_from([first, later])
    assert (event.headline, event.copies, event.copied_id) == ("召回", 40, "b")
