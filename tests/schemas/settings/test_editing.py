import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.settings.editing import with_entry, with_table

TYPED = '''# Mine
timezone = "Asia/Shanghai"

# Phones
[[ watches ]]  # the first
name = 'phones'
any = [
    "手机",  # most of it
    "#iPhone#",
]  # or so
# none = ["抽奖"]

# The paper
[[sources]]
name = """
[[watches]]
# no comment"""

# Tea
[[watches]]
name = "tea"
any = ["茶"]

# Alerts
[alerts]
page_url = "https://example.org/#top"'''


def changed_lines(text):
    old, new = TYPED.splitlines(), text.splitlines()
    return [line for line in old if line not in new], [line for line in new if line not in old]


def test_a_new_watch_follows_the_last_one():
    text = with_entry(
        TYPED, "watches", "rice", {"any": ("米", "饭"), "none": (), "whole_words": True}
    )
    new = '[[watches]]\nname = "rice"\nany = ["米", "饭"]\nwhole_words = true\n\n'
    assert text == TYPED.replace("# Alerts", f"{new}# Alerts") + "\n"


@pytest.mark.parametrize("before", ["", "# nothing yet", "[alerts]\nquiet_hours = 3\n"])
def test_the_first_watch_goes_to_the_end(before):
    text = with_entry(before, "watches", "tea", {"any": ("茶",)})
    assert text.startswith(before or "[[watches]]")
    assert tomllib.loads(text)["watches"] == [{"name": "tea", "any": ["茶"]}]


def test_an_edit_keeps_the_comments_of_what_it_replaces():
    text = with_entry(TYPED, "watches", "phones", {"any": ("小米",), "kind": "news", "all": None})
    assert changed_lines(text) == (
        ["any = [", '    "手机",  # most of it', '    "#iPhone#",', "]  # or so"],
        ["# most of it", 'any = ["小米"]  # or so', 'kind = "news"'],
    )


def test_a_removal_takes_only_the_watch():
    text = with_entry(TYPED, "watches", "phones", None)
    parsed = tomllib.loads(TYPED)
    assert tomllib.loads(text) == parsed | {"watches": parsed["watches"][1:]}
    assert '# Phones\n# the first\n# most of it\n# or so\n# none = ["抽奖"]\n\n# The paper' in text


def test_watches_in_one_list_are_refused():
    with pytest.raises(ValueError, match=r"start each of the watches with \[\[watches]]"):
        with_entry('watches = [{name = "tea", any = ["茶"]}]', "watches", "rice", {"any": ("米",)})


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.text(st.sampled_from("\"'\\\n\r#[]=\x00\x7f\u2028a茶😂"), min_size=1))
def test_any_text_stays_text(typed):
    added = with_entry(TYPED, "watches", typed, {"any": (typed,)})
    edited = with_entry(added, "watches", typed, {"any": ("a", typed)})
    assert tomllib.loads(edited)["watches"][2:] == [{"name": typed, "any": ["a", typed]}]
    assert with_entry(edited, "watches", typed, None).split() == TYPED.split()


SITES = """\
[[sources]]
name = "news"  # ours
adaptive = true
[sources.rule]
title = "h1"

[alerts]
quiet_hours = 2
"""


def test_an_entry_keeps_its_inner_tables_and_takes_them_along():
    rule = {"title": 'a = "b"', "date": None}
    added = with_entry(SITES, "sources", "more", {"adaptive": False, "rule": rule})
    assert tomllib.loads(added)["sources"] == [
        {"name": "news", "adaptive": True, "rule": {"title": "h1"}},
        {"name": "more", "adaptive": False, "rule": {"title": 'a = "b"'}},
    ]
    removed = with_entry(added, "sources", "news", None)
    assert tomllib.loads(removed)["sources"] == tomllib.loads(added)["sources"][1:]
    assert "# ours" in removed
    assert with_entry(SITES, "sources", "nonesuch", None) == SITES


def test_a_table_is_changed_in_place_or_added():
    text = with_entry(SITES, "alerts.routes", "chat", {"type": "wecom"})
    text = with_table(with_table(text, "alerts", {"quiet_hours": 0}), "web", {"port": 1})
    parsed = tomllib.loads(text)
    assert parsed["alerts"] == {"quiet_hours": 0, "routes": [{"name": "chat", "type": "wecom"}]}
    assert parsed["web"] == {"port": 1}
    with pytest.raises(ValueError, match=r"under \[web\]"):
        with_table("web.port = 2", "web", {"port": 1})
