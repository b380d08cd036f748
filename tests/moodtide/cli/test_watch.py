"""`moodtide watch` before anything is stored, when it only writes the settings."""

import json
from pathlib import Path

import pytest

FILE = Path("moodtide.toml")
TYPED = """# 我的
[[watches]]
name = "tea"  # 茶
any = ["茶"]
none = ["茶几"]

[[watches]]
name = "green"
within = "tea"
any = ["绿"]
"""


def listed(moodtide):
    lines = moodtide("watch", "list", "--format", "jsonl").stdout.splitlines()
    return {row["name"]: row for row in map(json.loads, lines)}


def test_an_option_takes_several_phrases_or_comes_several_times(moodtide):
    words = "phones --any 手机 iPhone --none 抽奖 --any -5度 --kind personal --whole-words"
    assert moodtide("watch", "add", *words.split()).exit_code == 0
    row = listed(moodtide)["phones"]
    assert [row[key] for key in ("any", "none", "kind", "whole_words", "state")] == [
        *(["手机", "iPhone", "-5度"], ["抽奖"], "personal", True, "waiting")
    ]
    assert [path.name for path in Path().iterdir()] == [FILE.name]


def test_a_file_from_notepad_stays_as_notepad_saved_it(moodtide):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    FILE.write_bytes(saved(TYPED))
    assert moodtide("watch", "edit", "tea", "--any", "红茶", "--clear", "none").exit_code == 0
    assert FILE.read_bytes() == saved(TYPED.replace('["茶"]\nnone = ["茶几"]', '["红茶"]'))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("add tea --any 茶", "There is a watch 'tea' already."),
        ("add all --any 茶", '"all" always exists'),
        ("add rice", "Say what to match, such as --any rice."),
        ("add rice --any \u200b", "any: a phrase is blank"),
        ("add rice --any \udcff", "not UTF-8 text"),
        ("add rice --any 米 --within grain", "no watch is named 'grain'"),
        ("edit tea", "Say what to change"),
        ("edit tea --within green", "cannot lie within itself"),
        ("edit green --clear any", "say what to match"),
        ("edit rice --any 米", "has no watch 'rice'. It has: 'tea', 'green'."),
        ("remove rice", "has no watch 'rice'"),
        ("remove tea", "is used by the facet 'green'"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_file_alone(moodtide, words, message):
    FILE.write_text(TYPED, "utf-8")
    done = moodtide("watch", *words.split(" "))
    assert (bool(done.exit_code), message in done.stderr) == (True, True), done.stderr
    assert [path.read_text("utf-8") for path in Path().iterdir()] == [TYPED]
