from types import SimpleNamespace

import msgspec
import pytest

from moodtide.runtime.drift import differences
from schemas.errors import SettingsError
from schemas.matcher import Matcher, folded_text
from schemas.settings.facets import resolved
from schemas.settings.loading import load_settings
from schemas.settings.project import AnalysisSettings
from schemas.settings.watches import Watch

CASES = 'name = "cases"\nany = ["手机壳"]\nnone = ["抽奖"]\nkind = "personal"\nsources = ["a", "b"]'
MONEY = 'name = "money"\nwithin = "cases"\nany = ["赔偿", "退款"]'
SLOW = 'name = "slow"\nwithin = "money"\nall = ["太慢"]\nsources = ["b"]'


@pytest.fixture
def analysis_of(tmp_path):
    def load(*watches):
        text = "".join(f"[[watches]]\n{watch}\n" for watch in watches)
        (tmp_path / "moodtide.toml").write_text(text, encoding="utf-8")
        return load_settings(tmp_path, {}).analysis

    return load


def nested(name, within):
    return f'name = "{name}"\nwithin = "{within}"\nany = ["茶"]'


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("手机壳到了", "personal", ["cases"]),
        ("手机壳退款", "personal", ["cases", "money"]),
        ("手机壳退款太慢", "personal", ["cases", "money", "slow"]),
        ("手机壳太慢", "personal", ["cases"]),
        ("机票退款太慢", "personal", []),
        ("手机壳退款，抽奖", "personal", []),
        ("手机壳退款", "news", []),
    ],
)
def test_a_facet_holds_only_what_its_parent_holds(analysis_of, text, kind, expected):
    watches = analysis_of(SLOW, MONEY, CASES).watches
    assert Matcher(watches).match(folded_text(text), kind) == list(expected)
    assert ("slow" in Matcher(watches[-1:]).match(folded_text(text), kind)) == ("slow" in expected)


def test_kind_and_sources_are_inherited_and_survive_storing(analysis_of):
    analysis = analysis_of(SLOW, MONEY, CASES)
    assert [(watch.kind, watch.sources) for watch in analysis.watches[1:]] == [
        ("personal", ("a", "b")),
        ("personal", ("b",)),
    ]
    assert msgspec.json.decode(msgspec.json.encode(analysis), type=AnalysisSettings) == analysis


def test_a_facet_knows_its_parent_and_within_all_is_none(analysis_of):
    watches = analysis_of(SLOW, MONEY, CASES, nested("tea", "all")).watches
    assert {watch.name: watch.parent and watch.parent.name for watch in watches} == {
        "slow": "money",
        "money": "cases",
        "cases": None,
        "tea": None,
    }


def test_a_changed_parent_changes_its_facets(analysis_of):
    stored = SimpleNamespace(analysis=analysis_of(CASES, MONEY, nested("tea", "all")), model="m")
    today = analysis_of(CASES.replace("抽奖", "广告"), MONEY, nested("tea", "all"))
    assert differences(stored, today, "m") == [
        "the watch 'cases' has changed",
        "the watch 'money' has changed",
    ]


@pytest.mark.parametrize(
    ("watches", "expected"),
    [
        ([SLOW, MONEY], "watches[1].within: no watch is named 'cases'"),
        ([nested("a", "a")], "watches[0].within: a watch cannot lie within itself"),
        ([nested("c", "a"), nested("a", "b"), nested("b", "a")], "in 'a' within 'b' within 'a'"),
        (list(map(nested, "abcdef", [*"bcdef", "all"])), "watches[0].within: watches nest 5 deep"),
        ([CASES, f'{MONEY}\nkind = "news"'], "watches[1].kind: it lies within 'cases', which is"),
        ([CASES, f'{MONEY}\nsources = ["c"]'], "watches[1].sources: it lies within 'cases', which"),
        ([CASES, 'name = "x"\nwithin = "cases"'], "watches[1].any: say what to match"),
        (['name = "x"\nany = ["茶"]\nwithin = ["a"]'], "watches[0].within: write one text"),
        (['name = "x"\nany = ["茶"]\nwithin = {name = "a", any = ["b"]}'], "write a watch's name"),
        (['name = "x"\nany = ["茶"]\nwithn = "a"'], "did you mean within?"),
    ],
)
def test_a_mistake_is_named(analysis_of, watches, expected):
    with pytest.raises(SettingsError) as caught:
        analysis_of(*watches)
    assert expected in str(caught.value)


def test_a_facet_sent_alone_to_a_crawler_node_takes_its_parent_along():
    watches = Watch(name="tea", any=("茶叶",)), Watch(name="dear", within="tea", any=("涨价",))
    (facet,) = resolved(watches)[1:]
    task = msgspec.msgpack.decode(msgspec.msgpack.encode(facet), type=Watch)
    found = [
        Matcher([task]).match(folded_text(text), "news")
        for text in ("茶叶涨价", "猪肉涨价", "茶叶")
    ]
    assert found == [["dear"], [], []]
