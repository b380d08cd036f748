"""`suggest`, on the real store."""

import pytest

from schemas.settings.watches import Watch
from tests.support.bench import Asker, Bench, imported
from tests.support.millet import millet_posts


@pytest.fixture(scope="module")
def ask(shared_clickhouse, tmp_path_factory):
    bench = Bench(shared_clickhouse, watches=(Watch(name="xiaomi", any=("小米",)),))
    bench.feed(imported(millet_posts()), words=())
    return Asker(bench, tmp_path_factory.mktemp("suggest"))


def documents(ask, *options):
    return ask.rows("mood", "--match", "小米", *options)[0]["documents"]


def test_it_parts_the_grain_from_the_phones_and_finds_what_goes_with_them(ask):
    rows = ask.rows("suggest", "--match", "小米")
    found = {row["word"]: (row["to"], row["reason"]) for row in rows}
    assert found["小米粥"] == ("none", "longer")
    assert found["雷军"] == ("any", "companion")
    assert found["数码新品"] == ("any", "hashtag")
    excluded = [f"--match-none={row['word']}" for row in rows if row["to"] == "none"]
    assert documents(ask, *excluded) == 60
    assert all(row["word"] in row["example"] for row in rows)
    assert ask.rows("suggest", "--watch", "xiaomi") == rows


def test_each_count_is_what_taking_the_word_changes(ask):
    limit = "--match-none", "芯片"
    before, rows = documents(ask, *limit), ask.rows("suggest", "--match", "小米", *limit)
    assert {row["to"] for row in rows} == {"any", "none"}
    for row in rows[0], rows[-1]:
        option = {"any": "--match", "none": "--match-none"}[row["to"]]
        assert abs(documents(ask, *limit, option, row["word"]) - before) == row["documents"]


def test_it_offers_nothing_that_would_do_no_good(ask):
    whole = ask.rows("suggest", "--match", "小米", "--whole-words")
    assert whole
    assert "小米粥" not in [row["word"] for row in whole]
    # A first word in `any` would narrow this watch.
    assert {row["to"] for row in ask.rows("suggest", "--match-all", "小米")} == {"none"}
    assert ask.rows("suggest", "--match", "没人说过") == []
    assert "give a phrase" in ask("suggest", status=1).stderr
