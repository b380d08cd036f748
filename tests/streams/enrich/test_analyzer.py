import pytest

from schemas.matcher import Matcher
from schemas.messages.documents import Document
from schemas.settings.vocabulary import Vocabulary, WordSettings
from schemas.settings.watches import Watch
from streams.enrich.analyzer import Analyzer
from streams.text.words import segmenter_for

HAPPY = "太开心了，今天真是美好的一天"
ANGRY = "气死我了，这群骗子太可恶了"


def terms_in(cut):
    return list(filter(segmenter_for(Vocabulary()).is_term, cut.replace("\n", "\t").split("\t")))


@pytest.fixture
def read(scorer):
    analyzer = Analyzer(scorer)
    return lambda text, **more: analyzer.read([Document(id="", posted_at=0, text=text, **more)])[0]


def watches_of(analysis):
    watches = [
        Watch(name="library", any=("图书馆",)),
        Watch(name="news", kind="news"),
        Watch(name="daily", any=("打卡",)),
    ]
    return Matcher(watches).match(analysis.folded, analysis.kind)


def test_only_the_authors_words_are_scored(read):
    plain = read(HAPPY).score
    assert (plain.emotion, read(ANGRY).score.emotion) == ("joy", "anger")
    assert read(f"#{ANGRY}#{HAPPY}").score == plain
    assert read(f"{HAPPY}//@小禾:{ANGRY}").score == plain
    assert read(HAPPY, quoted=ANGRY).score == plain
    assert read(f"转发微博//@小禾:{HAPPY}").score == plain


def test_a_repost_of_a_deleted_post_is_scored_by_its_own_words(read):
    assert read("说得好", quoted="抱歉，此微博已被作者删除。").score == read("说得好").score


def test_a_quoted_post_is_context_and_lends_neither_score_nor_terms(read):
    analysis = read("转发微博", quoted=f"图书馆{ANGRY}")
    assert (analysis.score, analysis.body_cut, watches_of(analysis)) == (None, "", ["library"])


def test_traditional_characters_read_as_simplified_ones(read):
    assert read("圖書館太讓人開心了") == read("图书馆太让人开心了")


@pytest.mark.xfail(reason="the built-in model misses about one negation in seven", strict=True)
def test_a_negated_complaint_is_positive(read):
    assert read("快递小哥当面拆封，没有任何问题，客服和物流都让人满意").score.polarity > 0


def test_an_emoticon_is_evidence_and_no_term(read):
    crying = read("今天出成绩[泪][泪]")
    assert crying.score.polarity < read("今天出成绩").score.polarity
    assert terms_in(crying.body_cut) == ["成绩"]


@pytest.mark.parametrize("text", ["[泪]", "[doge]", "[good][good]", "😭😭", "⭐!"])
def test_emoticons_alone_are_scored_whatever_their_names(read, text):
    assert read(text).score is not None


@pytest.mark.parametrize(
    ("text", "language", "terms"),
    [
        ("http://t.cn/A6xYz12", "und", []),
        ("", "und", []),
        ("네", "und", []),
        ("#图书馆#", "zh", ["图书馆"]),
        ("I love the library", "und", ["love", "library"]),
        ("I love it [泪]", "und", ["love"]),
        ("ས་ཡོམ་དང་།", "bo", ["ས་ཡོམ"]),
    ],
)
def test_an_unscored_text_is_never_neutral_and_keeps_its_terms(read, text, language, terms):
    analysis = read(text)
    assert (analysis.score, analysis.language) == (None, language)
    assert terms_in(analysis.title_cut) + terms_in(analysis.body_cut) == terms


def test_hashtags_and_a_headline_are_the_title(read):
    analysis = read("#青禾#【图书馆正式开放】读者排队 #借书# @小禾同学 O网页链接\n\ue627\n阅读超话")
    assert analysis.title_cut == "图书馆\t正式\t开放\n青禾\n借书\n阅读"
    assert (analysis.hashtags, analysis.body_cut) == (["青禾", "借书", "阅读"], "读者\t排队")


def test_an_article_is_news_and_its_title_is_read_too(read):
    analysis = read("读者排队", title="图书馆开放", article=True)
    assert (analysis.kind, watches_of(analysis)) == ("news", ["library", "news"])
    assert (analysis.title_cut, analysis.body_cut) == ("图书馆\t开放", "读者\t排队")
    assert analysis.score == read("图书馆开放 读者排队").score


def test_a_post_is_news_only_when_written_as_a_report(read):
    assert [read(text).kind for text in ("【新馆今天正式开放】", "新馆开放")] == [
        "news",
        "personal",
    ]


@pytest.mark.parametrize("text", ["#图书馆# 真好", "真好//@小禾:图书馆", "真好\n图书馆的微博视频"])
def test_a_watch_matches_all_of_the_text(read, text):
    assert watches_of(read(text)) == ["library"]


def test_hashtags_are_distinct_trimmed_and_in_lower_case(read):
    analysis = read("【#Model Y#今天降价】# model  y ##開館# # # 真好 #开馆#")
    assert analysis.hashtags == ["model y", "开馆"]
    assert analysis.title_cut == "今天\t降价\nmodel\t \ty\n开馆"


@pytest.mark.parametrize(
    "spelling", ["每日AI打卡", "#每日ai打卡#", "＃每日ＡＩ打卡＃ ", "#甲# #每日AI打卡#"]
)
def test_a_muted_hashtag_is_neither_listed_nor_counted_but_is_still_watched(scorer, spelling):
    vocabulary = WordSettings(muted_hashtags=(spelling,)).vocabulary
    analyzer = Analyzer(scorer, vocabulary)
    text = "【#每日Ai打卡#】#每日AI打卡#读者#开馆#"
    (analysis,) = analyzer.read([Document(id="", posted_at=0, text=text)])
    assert (analysis.hashtags, analysis.title_cut, analysis.body_cut) == (
        ["开馆"],
        "\n开馆",
        "读者",
    )
    assert watches_of(analysis) == ["news", "daily"]
