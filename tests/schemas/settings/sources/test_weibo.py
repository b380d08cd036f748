from datetime import date

import pytest

from schemas.errors import SettingsError
from schemas.settings.loading import load_settings
from tests.support.samples import BID, MID


def load(folder, kind, keys):
    text = f'[[sources]]\nname = "a"\ntype = "weibo_{kind}"\n{keys}'
    (folder / "moodtide.toml").write_text(text, "utf-8")
    return load_settings(folder, {}).sources[0]


@pytest.mark.parametrize("day", ["2026-08-19", '"2026-08-19"'])
def test_a_day_with_or_without_quotes(tmp_path, day):
    assert load(tmp_path, "timeline", f"uid = 1\nfirst_day = {day}").first_day == date(2026, 8, 19)


def test_a_post_however_it_is_named(tmp_path):
    names = [
        int(MID),
        MID,
        BID,
        f" https://weibo.com/1/{BID}#comment",
        f"m.weibo.cn/status/{MID}?a=1",
    ]
    assert load(tmp_path, "posts", f"posts = {names}").mids == [MID]


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("search", 'query = "##"', "query: it holds no word"),
        ("search", 'query = "茶"\nvia = "api"', "via: choose one of"),
        ("search", 'query = "茶"\nlast_day = 2026-08-19', 'last_day: .* via = "desktop"'),
        ("search", 'query = "茶"\nvia = "desktop"\nlast_day = 2026-08-19', "first_day: give one"),
        ("search", 'query = "茶"\nfirst_day = 1026-08-19', "first_day: Weibo has no posts"),
        ("posts", 'posts = ["https://t.cn/A6QZR3kq"]', r"posts\[0\]: give a post's number"),
        ("home", "", "credential: the open platform needs"),
        ("hot", 'base_url = "https://a.example/?x=1"', "base_url: give it without a query"),
    ],
)
def test_a_mistake_is_named(tmp_path, kind, keys, message):
    with pytest.raises(SettingsError, match=message):
        load(tmp_path, kind, keys)
