"""A search and a watch have one judge, so they give the same documents."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.errors import InputError
from schemas.formats.folding import fold, simplify
from schemas.matcher import Condition, folded_text
from schemas.settings.watches import Watch
from streams.emotion.evidence.posts import Evidence
from streams.emotion.series.refresh import series_of
from streams.watches import documents as reading
from streams.watches.documents import NEWEST_FIRST, extent_of, newest_posts, selected_rows
from streams.watches.patterns import holds
from streams.watches.scanning import Scan
from streams.watches.search import parse_search
from streams.watches.selection import Selection
from tests.support.bench import Bench, imported
from tests.support.invented import post

START = 1_740_758_400
# Each group is the ways to write one thing, with some that only look like it.
SPELLINGS = [
    ["手机", "手機", "手\u200b機", "手 机", "⼿机"],
    ["小米", "小\u00ad米", "小米妈妈"],
    ["借口", "藉口", "藉"],
    ["株式", "㍿", "株式會社"],
    ["model y", "ModelY", "ＭＯＤＥＬ　Ｙ", "𝐌odel  y", "model\ny", "models y"],
    ["ai", "AI", "ａＩ", "said", "a\ufeffi", "aí"],
    ["5g", "5G", "2.5G", "15g", "５ Ｇ", "⑤g", "5㎇"],
    ["su7", "SU 7", "ＳＵ７", "ſu⁷", "su77"],
    ["café", "CAFE\u0301", "cafe"],
    ["strasse", "Straße", "ﬆrasse"],
    ["tm", "™", "TM"],
    ["it's", "It’s", "its"],
    ["t.cn", "a.b", "100%", "😂", "한글", "\u1112\u1161\u11ab글"],
    ["བོད", "བོད་", "བོདས", "བོོད", "བོ\u0f37ད"],
    ["དགའ", "དགར", "དགའི", "དགས"],
    ["ལེགས་སོ", "ལེཊ་སོ", "ལེགས་་་སོ", "ལེགས་ སོ"],
]
PIECES = [(0, 1), (0, 3), (2, 2)]  # of a text: where each starts, and its length
SURROUNDINGS = [
    *("{}", "{} ", "买了{}。", "#{}#", "{}\n", "x{}", "{}1", "{}་", "{}\u200b"),
    *("//@{}:", "回复@{}:", "@{} ", "http://t.cn/{} ", "https://example.org/{} "),
]


@st.composite
def phrases_and_documents(draw, phrases, documents):
    """The documents are made of other spellings of the phrases, so that many nearly match."""
    groups = draw(st.lists(st.sampled_from(SPELLINGS), min_size=2, max_size=3, unique_by=id))
    word = st.sampled_from([spelling for group in groups for spelling in group])
    phrase = st.builds(str.join, st.sampled_from(["", " "]), st.lists(word, min_size=1, max_size=2))
    piece = st.builds(str.format, st.sampled_from(SURROUNDINGS), phrase)
    text = st.lists(piece, max_size=2).map("".join)
    return (
        draw(st.lists(phrase, min_size=phrases, max_size=phrases)),
        draw(st.lists(st.tuples(text, text, text), min_size=documents, max_size=documents)),
    )


def stored(clickhouse, documents, **settings):
    """Each is a title, a text and a quoted post. They are posted an hour apart."""
    bench = Bench(clickhouse, **settings)
    rows = [
        {
            "id": str(n),
            "posted_at": START + 3600 * n,
            "title": title,
            "text": text,
            "quoted": quoted,
        }
        for n, (title, text, quoted) in enumerate(documents)
    ]
    bench.write(imported(rows))
    return bench


def searching(typed):
    return Selection(search=parse_search(typed))


def hours(posts):
    return [(post["posted_at"] - START) // 3600 for post in posts]


def test_a_search_and_a_watch_for_one_phrase_give_the_same_documents(shared_clickhouse):
    examples = []

    @settings(derandomize=True, database=None, deadline=None, max_examples=20)
    @given(phrases_and_documents(phrases=3, documents=10))
    def collect(example):
        examples.append(example)

    # One store holds every example, so each phrase meets the others' documents too.
    collect()
    phrases = sorted({phrase for some, _ in examples for phrase in some})
    documents = [document for _, some in examples for document in some]
    watches = tuple(Watch(name=f"w{n}", any=(phrase,)) for n, phrase in enumerate(phrases))
    bench = stored(shared_clickhouse, documents, watches=watches)
    posts = newest_posts(bench.database, Selection(), None, len(documents))
    matches = 0
    for watch, phrase in zip(watches, phrases, strict=True):
        watched = [post for post in posts if watch.name in post["watches"]]
        found = selected_rows(
            bench.database, searching(f'"{phrase}"'), ["id"], "true", NEWEST_FIRST
        )
        assert [id_ for (id_,) in found] == [post["id"] for post in watched], phrase
        matches += len(watched)
    assert matches > 3 * len(phrases)


def test_the_engine_and_the_matcher_agree_on_any_text(clickhouse):
    """The patterns are the same, but one engine is RE2 and the other Python's."""
    chance = random.Random(1)
    signs = "ab19.. /@-#&~\\^$*+?()[]{}|'’·小米é😂\nདགའིས་"
    texts = ["".join(chance.choices(signs, k=chance.randint(1, 9))) for _ in range(400)]
    folded = [folded_text(simplify(text)) for text in texts]
    bench = Bench(clickhouse)
    rows = [[1, str(n), [1, "news", *one]] for n, one in enumerate(folded)]
    bench.database.insert("copies", ["posted_at", "id", "folded"], rows)
    pieces = {fold(text[start : start + size]) for text in texts[:60] for start, size in PIECES}
    phrases = sorted(pieces - {""})
    for some in [(one,) for one in phrases] + list(zip(phrases, phrases[::-1], strict=True))[:30]:
        condition = Condition(some)
        found = bench.database.rows(f"SELECT toUInt32(id) FROM copies WHERE {holds(condition)}")
        expected = [n for n, one in enumerate(folded) if condition.holds(one)]
        assert sorted(n for (n,) in found) == expected, some


def test_the_index_passes_over_rows_that_lack_a_phrase(clickhouse):
    texts = ["白菜蘸了甲醛" if n == 1500 else f"第{n}颗白菜" for n in range(5000)]
    bench = stored(clickhouse, [("", text, "") for text in texts])
    selection = searching("甲醛")
    sql = f"SELECT id FROM documents WHERE {selection.condition}"
    ((_, _, _, rows_read, _),) = (
        row for row in bench.database.rows(f"EXPLAIN ESTIMATE {sql}") if row[1] == "copies"
    )
    assert len(bench.database.rows(sql)) == 1
    assert rows_read <= 3 * 1024  # its own granule and, for the sake of merging, the two beside it


TEXTS = [
    "这是2.5G网口",
    "5G真快",
    "转发//@小米妈妈:好",
    "小米真好",
    "特斯拉的ModelY到了",
    "Model Y 很好",
    "model 3 和 y 系列，特斯拉",
    '他说"好',
]


@pytest.fixture(scope="module")
def examples(shared_clickhouse):
    return stored(shared_clickhouse, [("", text, "") for text in TEXTS])


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("5G", [1]),
        ("小米", [3]),
        ("Model Y", [6, 5, 4]),
        ('"Model Y"', [5, 4]),
        ("特斯拉 Model Y", [6, 4]),
        ("特斯拉“model y”", [4]),
        ('"Model" Y', [6, 5]),
        ('说"好', [7]),
    ],
)
def test_words_are_found_anywhere_or_together_and_quoted_ones_only_together(examples, typed, found):
    assert hours(newest_posts(examples.database, searching(typed), None, 20)) == found


@pytest.mark.parametrize("typed", ['""', "\u200b", '"a b c d e" f g h i', "长" * 101])
def test_a_blank_or_long_search_is_refused(typed):
    with pytest.raises(InputError):
        parse_search(typed)


def test_every_reader_gives_for_a_search_what_it_gives_for_a_watch(clickhouse):
    refused, texts = "2.5G太可怕了，气死我了", {3: "5G好开心", 4: "5G真可怕", 9: "怎么还没有5G"}
    documents = [("", texts.get(n, refused), "") for n in range(14)]
    bench = stored(clickhouse, documents, watches=(Watch(name="watch", any=("5G",)),))
    database, search, watch = bench.database, searching("5G"), Selection("watch")
    evidence = Evidence(bench.catalogue.database, bench.generation, Path())

    assert hours(newest_posts(database, search, None, 2)) == [9, 4]
    assert extent_of(database, search) == (START + 3 * 3600, START + 9 * 3600 + 300)
    assert Scan(database, search, None, None).count() == 3
    assert hours(Scan(database, search, None, 2).rows(["posted_at"])) == [4, 9]
    assert len(evidence.salient(search, None, 20)) == 3
    assert evidence.salient(search, None, 20) == evidence.salient(watch, None, 20)
    assert evidence.features(search, None).best(9) == evidence.features(watch, None).best(9)
    bench.refresh({START + 3600 * n for n in range(14)}, words=())
    span = START, START + 14 * 3600
    of_search, of_watch = (series_of(bench.generation, one, "1h", span) for one in (search, watch))
    assert len(of_search) == 3
    assert [one.totals.tolist() for one in of_search] == [one.totals.tolist() for one in of_watch]


def test_the_newest_are_found_behind_any_number_of_near_misses(clickhouse, monkeypatch):
    """Three documents share each second, so that every round of candidates ends within one."""
    texts = ["5G" if n in (1, 2, 40, 95) else "2.5G" for n in range(100)]
    rows = [post(START + n // 3, text, n) for n, text in enumerate(texts)]
    bench = Bench(clickhouse)
    bench.write(imported(rows))
    expected = [str(rows[n]["id"]) for n in (95, 40, 2)]
    monkeypatch.setattr(reading, "_FEWEST_CANDIDATES", 1)
    for listed in (1, 1000):
        monkeypatch.setattr(reading, "_MOST_LISTED", listed)
        found = newest_posts(bench.database, searching("5G"), None, 3)
        assert [one["id"] for one in found] == expected
