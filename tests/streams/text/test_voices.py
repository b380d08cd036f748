import random

from tests.support.texts import chatter, everyday, measure, tallied

ADVERT = (
    "全新升级草本配方面膜限时特惠，补水保湿提亮肤色，敏感肌肤也能放心使用，"
    "下单立减再送精美礼盒，数量有限先到先得，私信客服即可领取专属优惠券哦亲们"
)


def altered(text, chance, most=3):
    letters = list(text)
    for place in chance.sample(range(len(letters)), chance.randint(0, most)):
        letters[place] = chr(chance.randrange(0x4E00, 0x9FA5))
    return "".join(letters)


def test_near_copies_from_many_authors_are_one_voice():
    chance = random.Random(0)
    texts = [altered(ADVERT, chance) for _ in range(1000)]
    assert max(measure("voices", texts, authors=range(1, 1001)).values()) == 1
    assert measure("df", texts)["面膜"] > 900


def test_hashtags_links_and_punctuation_tell_no_copies_apart():
    texts = [f"#话题{n}# {ADVERT.replace('，', '！' * n)} http://t.cn/A{n}" for n in range(1, 9)]
    assert measure("voices", texts)["面膜"] == 1
    assert measure("voices", ["抽奖"] * 30) == {"抽奖": 1}


def test_posts_that_share_only_a_hashtag_are_voices_of_their_own():
    texts = [f"#四川一所学校附近发生地震无人受伤# {text}" for text in everyday(50)]
    assert measure("voices", texts)["地震"] == 50


def test_one_authors_flood_is_one_voice():
    texts = [f"#地震# {text}" for text in everyday(33)]
    authors = [7] * 30 + [8, 0, 0]  # 0 is unknown, so those two may be anyone
    for unit in ("word", "hashtag"):
        assert measure("voices", texts, unit, authors=authors)["地震"] == 4


def test_an_article_counts_by_uses_and_once_however_often_it_is_syndicated():
    body = f"地震发生以后，{chatter(random.Random(0), 30)}。专家介绍了地震。"
    texts = [body, f"据本报消息，{body}", f"{body}欢迎订阅"]
    assert measure("voices", texts, titles=["西藏地震", "一场地震", "地震快报"])["地震"] == 3 + 2


def test_one_authors_articles_count_as_the_one_that_says_most():
    texts = [f"地震，{text}" for text in everyday(20)] + [
        "地震，山区，地震，救援，地震",
        "地震，" * 99,
    ]
    options = {"titles": ["咖啡"] * 22, "authors": [7] * 21 + [8]}
    assert measure("voices", texts, **options)["地震"] == 3 + 25


def test_long_texts_in_an_alphabet_are_not_taken_for_copies():
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefgh", k=6)) for _ in range(300)]
    texts = [" ".join(chance.choices(words, k=400)) for _ in range(5)]
    assert tallied([*texts, texts[1] + " more"]).groups.tolist() == [0, 1, 2, 3, 4, 1]
