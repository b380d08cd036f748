import pytest

from schemas.formats.folding import simplify
from streams.text.cleaning import is_report, own_words, own_words_and_parts


@pytest.mark.parametrize(
    ("text", "scored"),
    [
        ("#新馆开放# 太漂亮了 #图书馆 打卡#", "太漂亮了"),
        ("今天出成绩[泪]😭", "今天出成绩[泪]😭"),
        ("這裡ＯＫ，很好", "这里OK,很好"),
        ("太\u200b好了\ufeff", "太好了"),
        ("@小禾 快来看", "快来看"),
        ("good@小禾@阿青 快来看", "good 快来看"),
        ("第1#楼\n和2#楼", "第1#楼 和2#楼"),
    ],
)
def test_an_author_keeps_their_words_and_emoticons(text, scored):
    assert own_words(simplify(text)) == scored


@pytest.mark.parametrize(
    ("text", "scored"),
    [
        ("说得好//@小禾:气死我了", "说得好"),
        ("[怒]//@小禾:真开心", "[怒]"),
        ("//@小禾：气死我了//@阿青:真开心", "气死我了"),
        ("转发微博//@小禾:转发微博//@阿青:真开心", "真开心"),
        ("#话题# @阿青 。//@小禾:气死我了", "气死我了"),
        ("回复@阿青:你说得对//@阿青:不对", "你说得对"),
        ("看 http://t.cn/A6x//@小禾:气死我了", "看"),
    ],
)
def test_a_repost_is_scored_by_the_nearest_person_who_said_something(text, scored):
    assert own_words(simplify(text)) == scored


@pytest.mark.parametrize(
    "furniture",
    [
        "O网页链接",
        "\n网页链接",
        " ...全文",
        "…展开全文c",
        "\n收起\nd",
        "收起全文d",
        " 查看图片",
        " 查看动图",
        " 图片评论",
        "\n青禾日报的微博视频",
        "\nL\nLily·青禾的微博视频\n\u200b",
        "L青禾日报的微博视频",
        " 青禾日报的秒拍视频",
        "\n\ue627\n图书馆超话\n",
        "\n图书馆超话",
        "https://news.example/a?b=1#top",
        "t.cn/A6xYz12",
        "www.news.example/a",
        "reader.1@mail.example",
        "\n抱歉，此微博已被作者删除。查看帮助：",
    ],
)
def test_what_weibo_adds_is_neither_scored_nor_counted(furniture):
    text = simplify(f"排队很久，但是值得{furniture}")
    assert own_words(text) == own_words_and_parts(text)[1].body.strip() == "排队很久,但是值得"


@pytest.mark.parametrize(
    "text",
    [
        "我看了他的微博视频,很好笑",
        "他转发微博是为了抽奖",
        "快收起你的脾气",
        "点开查看图片里的字",
        "很抱歉,我来晚了",
        "他说...全文都是错字",
        "大家都在超话里吵架",
        "awww.太可爱了",
    ],
)
def test_the_same_words_in_a_sentence_stay(text):
    assert own_words(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "http://t.cn/A6x",
        "转发微博",
        "轉發微博",
        "快转微博",
        "Repost",
        "分享图片",
        "#话题#",
        "@小禾@阿青",
        "。。。",
        "123",
        "//@小禾:转发微博",
    ],
)
def test_nothing_is_left_to_score(text):
    assert own_words(simplify(text)) == ""


@pytest.mark.parametrize(
    ("text", "scored"),
    [
        ("https://news.example/a[泪]", "[泪]"),
        ("https://news.example/a#新馆#真好#开放#", "真好"),
        ("https://news.example/a@小禾 真好", "真好"),
        ("http://t.cn/A6x，iPhone真好", ",iPhone真好"),
    ],
)
def test_a_link_ends_without_a_space(text, scored):
    assert own_words(simplify(text)) == scored


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("【图书馆新馆今天开放】上午九点……", True),
        ("\u200b#青禾发布# 【#图书馆新馆开放#】上午九点", True),
        ("快讯！【图书馆新馆今天开放】", True),
        ("【求助】谁有借书证", False),
        ("我读到【图书馆新馆今天开放】很开心", False),
        ("真好//@青禾日报:【图书馆新馆今天开放】", False),
        ("【没有结尾的标题", False),
        ("【#图书馆新馆今天开放#上午九点，标题被截断了", True),
        ("青禾\n【\n#图书馆新馆今天开放#\n】上午九点", True),
        ("我读到【#图书馆新馆今天开放#】很开心", False),
        ("图书馆新馆今天开放。（青禾日报）#新馆#", True),
        ("图书馆新馆今天开放。（来源：青禾新闻）", True),
        ("图书馆新馆今天开放。（青禾台记者 小禾 小麦）", True),
        ("真好//@青禾:图书馆新馆今天开放。（青禾日报）", False),
        ("新馆真好（我刚看了新闻）", False),
        ("新馆真好（记者都来了）", False),
    ],
)
def test_a_report_starts_with_a_headline(text, expected):
    assert is_report(simplify(text)) is expected


@pytest.mark.parametrize(
    "credit",
    [
        "（青禾日报）",
        "（来源：青禾发布、禾城网）",
        "（青禾晚报记者 小禾 阿青）",
        "（记者：小禾；编辑：阿青）",
        "（总台记者陈小禾）",
        "\n来源：青禾日报\n初审：小禾\n终审：阿青",
        "\n编辑丨小禾",
        " via.青禾日报",
        "\nCr: 见水印",
        "戳更多",
        "\n#图书馆#的相关内容，来智搜看看",
        "\n我的评分：",
        " 不构成任何投资建议",
    ],
)
def test_credits_and_stock_phrases_are_not_counted(credit):
    assert own_words_and_parts(simplify(f"新馆开放。{credit}"))[1].body.strip() == "新馆开放。"


def test_a_dateline_is_not_counted():
    assert own_words_and_parts("青禾社8月12日电,新馆开放")[1].body.strip() == ",新馆开放"


@pytest.mark.parametrize(
    "text",
    [
        "他告诉记者:新馆很大",
        "记者:你为什么来?",
        "新馆(我当过记者的地方)开放",
        "新馆(青禾分馆)开放",
        "快乐的来源:读书",
        "他的vcr:很好笑",
        "8月19日电影院见",
        "我参与了新馆的设计",
    ],
)
def test_what_only_looks_like_a_credit_is_counted(text):
    assert own_words_and_parts(text)[1].body == text
