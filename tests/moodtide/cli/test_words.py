"""`hot`, `word` and `stories`."""

import csv
import io

import pytest

from tests.support import plain
from tests.support.bench import Asker, Bench, imported
from tests.support.events import CAMPAIGN, THIRD, events
from tests.support.invented import START, post

NAMED = [
    "李娟在新疆写散文，国务院表扬了",
    "曝王嘉尔用iPhone学C++，美国家庭都看了",
    "བལ་ཡུལ་དུ་ས་ཡོམ་བརྒྱབ། ནམ་མཁའི་ནང་།",
]
ROWS, IDS = events()
ON_THE_DAY = sum(row["posted_at"] > "2025-03-03" for row in ROWS)


@pytest.fixture(scope="module")
def ask(shared_clickhouse, tmp_path_factory):
    names = [post(START + 5, text, serial) for serial, text in enumerate(NAMED, 9000)]
    bench = Bench(shared_clickhouse).feed(imported(ROWS), imported(names, "names"))
    return Asker(bench, tmp_path_factory.mktemp("asked"))


def test_hashtags_are_ranked_by_their_share_of_the_documents(ask):
    assert [tuple(row.values()) for row in ask.rows("hot", "--hashtags", "--limit", "2")] == [
        ("曝邹市明重返赛场", pytest.approx(36 / ON_THE_DAY), 36, 36),
        (CAMPAIGN, pytest.approx(30 / ON_THE_DAY), 30, 30),
    ]
    assert "Rising hashtags" in ask("hot", "--hashtags", "--rising").stdout


def test_lists_are_filtered_by_part_of_speech(ask):
    for kind, names in (("people", "李娟"), ("places", "新疆 美国"), ("organisations", "国务院")):
        found = ask.rows("hot", "--source", "names", "--only", kind)
        assert {row["word"] for row in found} == set(names.split())
    assert [row["word"] for row in ask.rows("hot", "--rising", "--only", "people")] == ["邹市明"]
    assert "cannot go with" in ask("hot", "--hashtags", "--only", "people", status=1).stderr


def test_a_word_has_its_history_companions_and_posts(ask):
    before, day = ask.rows("word", "仓库")
    assert (before["time"], before["documents"]) == ("2025-03-02T00:00:00+08:00", 1)
    assert (day["documents"], day["share"]) == (60, pytest.approx(60 / ON_THE_DAY, abs=1e-6))
    assert ask.rows("hot", "--limit", "100")[day["rank"] - 1]["word"] == "仓库"

    posts = ask.rows("word", " 仓库 ", "--show", "posts", "--from", "2025-03-03", "--limit", "99")
    assert {row["id"] for row in posts} == IDS["fire"]
    shown = plain.shown({0: [post | plain.corrected(post) for post in posts]}, 0, 0)
    assert {name: day[name] for name in shown} == pytest.approx(shown, abs=2e-4)

    hours = ask.rows("word", "仓库", "--every", "1h", "--from", "2025-03-03")
    assert (sum(row["documents"] for row in hours), hours[0]["documents"]) == (60, 40)
    assert all(row["rank"] for row in hours)

    companions = [row["word"] for row in ask.rows("word", "仓库", "--show", "companions")]
    assert set(companions[:2]) == {"起火", "消防员"}
    assert "Words that come with 仓库" in ask("word", "仓库").stdout


@pytest.mark.parametrize(
    ("typed", "documents"),
    [
        *(("ＩＰｈｏｎｅ", 1), ("phone", 0), ("c++", 1), ("a.*'\\", 0)),
        *(("王嘉尔", 1), ("国家", 0), ("家庭", 1), ("国務院", 1), ("#家庭#", 1)),
        *(("ས་ཡོམ་", 1), ("ཡོམ", 0), ("ནམ་མཁའ", 1)),
    ],
)
def test_a_typed_word_is_found_as_a_word_and_stays_text(ask, typed, documents):
    assert len(ask.rows("word", typed, "--source", "names", "--show", "posts")) == documents


@pytest.mark.parametrize(("typed", "message"), [(" ，", "no letter"), ("长" * 101, "over 100")])
def test_what_cannot_be_a_word_is_refused(ask, typed, message):
    assert message in ask("word", typed, status=1).stderr


def test_a_word_that_is_not_there_says_so(ask):
    for options in ((), ("--from", "2030-01-01"), ("--show", "companions")):
        assert "Nothing was found" in ask("word", "海豚", *options).stderr


def test_a_range_may_be_open_or_far_wider_than_the_documents(ask):
    hour = ask("hot", "--from", "2025-03-03 9:00", "--every", "1h")
    assert "09:00 to 2025-03-03 10:00" in hour.stdout
    wide, only = ("--from", "1971-01-02", "--to", "2099-01-01"), ("--kind", "personal")
    assert ask.rows("hot", *wide, *only) == ask.rows("hot", "--from", "2025-03-01")
    assert ask.rows("word", "仓库", *wide, "--limit", "1") == ask.rows("word", "仓库")[-1:]
    assert len(ask.rows("stories", *wide)) == len(ask.rows("stories", "--from", "2025-03-01")) > 0


def test_stories_are_shown_in_every_format(ask):
    fire, boxer = ask.rows("stories")
    assert (set(fire["ids"]), set(boxer["ids"])) == (IDS["fire"], IDS["boxer"])
    cells, _ = csv.DictReader(io.StringIO(ask("stories", "--format", "csv").stdout))
    assert cells["words"] == "; ".join(fire["words"])
    assert cells["hashtags_began_at"] == "; ".join(fire["hashtags_began_at"])
    assert "2025-03-02 22:00  #城东仓库起火# begins" in ask("stories", "--timeline").stdout


def test_with_no_background_stories_are_still_found_and_it_is_said(shared_clickhouse, tmp_path):
    rows = [row for row in ROWS if row["posted_at"] >= post(THIRD, "")["posted_at"]]
    ask = Asker(Bench(shared_clickhouse).feed(imported(rows)), tmp_path)
    assert "No earlier day" in ask("stories").stderr
    assert {frozenset(row["ids"]) for row in ask.rows("stories")} == {
        frozenset(IDS["fire"]),
        frozenset(IDS["boxer"]),
    }
