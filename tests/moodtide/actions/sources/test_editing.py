"""Nothing here connects to anything."""

import tomllib

import pytest

from moodtide.actions.sources.addresses import read_address
from moodtide.actions.sources.editing import add_site, edit_site, remove_source, set_paused
from moodtide.actions.sources.previewing import site_to_try
from moodtide.project import ProjectFolder
from schemas.errors import InputError

TYPED = """\
# Mine.
[[sources]]
type = "site"
name = "daily"  # the paper
start_urls = ["http://intranet.example/"]
private = true
max_depth = 9
[sources.rule]
title = "h1"

[[sources]]
type = "site"
name = "members"
start_urls = ["https://club.example/"]
credential = "reader"

[[sources]]
type = "weibo_search"
name = "tea"
query = "茶"

[[sources]]
type = "folder"
name = "files"
path = "incoming"

[[credentials]]
name = "reader"
host = "club.example"
env = "COOKIE"
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "moodtide.toml").write_text(TYPED, "utf-8")
    return ProjectFolder.open(tmp_path)


def text_of(project):
    return project.settings_file.read_text("utf-8")


def entries(project):
    return {source["name"]: source for source in tomllib.loads(text_of(project))["sources"]}


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" news.example ", "https://news.example/"),
        ("news.example:8080/a?utm_source=x#top", "https://news.example:8080/a"),
        ("feed://news.example/rss", "https://news.example/rss"),
        ("HTTP://新闻.example/要闻", "http://xn--efvy88h.example/%E8%A6%81%E9%97%BB"),
        ("https://notweibo.com", "https://notweibo.com/"),
    ],
)
def test_a_pasted_address_is_mended(typed, address):
    assert read_address(typed, public_only=True) == address


REFUSED = {
    "no web address": "file:///etc/hosts javascript:alert(1) ftp://a.example http:// http://[ a<b>",
    "a password or a token": "https://me:pw@news.example/ news.example/rss?access_token=abc",
    "docs/weibo.md": "weibo.com https://M.Weibo.CN./u/1 s.weibo.com:443/top ｗｅｉｂｏ。com t.cn/A",
    "private address": "localhost:8340 a.localhost LOCALHOST. 127.0.0.1 127.1 2130706433 "
    "0x7f000001 0177.0.0.1 http://[::1]/ http://[::ffff:127.0.0.1]/ 0 10.0.0.1 "
    "１２７.０.０.１ 127.0.0.1.",
}


@pytest.mark.parametrize("why", REFUSED)
def test_an_address_is_refused_in_a_preview_a_new_source_and_an_edit(project, why):
    for typed in REFUSED[why].split():
        with pytest.raises(InputError, match=why):
            site_to_try(project.settings, typed)
        with pytest.raises(InputError, match=why):
            add_site(project, "new", typed, (), 300)
        with pytest.raises(InputError, match=why):
            edit_site(project, "daily", typed, (), None)
    assert text_of(project) == TYPED


@pytest.mark.parametrize("host", ["weibo.com", "127.0.0.1:80", "localhost", "a.example@127.0.0.1"])
def test_nor_may_it_come_in_as_another_host(project, host):
    with pytest.raises(InputError):
        add_site(project, "new", "news.example", [host], 300)


def test_a_new_site_is_guarded_unless_the_file_allows_private_addresses(project):
    assert (
        add_site(project, ' 晨报 "一" ', "news.example", ["www.paper.example"], 900) == '晨报 "一"'
    )
    assert entries(project)['晨报 "一"'] == {
        "name": '晨报 "一"',
        "type": "site",
        "start_urls": ["https://news.example/"],
        "other_hosts": ["paper.example"],
        "public_only": True,
        "poll_seconds": 900,
    }
    project.settings_file.write_text("[web]\nprivate_addresses = true\n")
    add_site(project, "local", "http://127.0.0.1:1", (), 60)
    assert entries(project)["local"].keys() == {
        "name",
        "type",
        "start_urls",
        "private",
        "poll_seconds",
    }
    with pytest.raises(InputError, match="Weibo"):
        add_site(project, "weibo", "weibo.com", (), 60)


@pytest.mark.parametrize(
    ("name", "seconds", "why"),
    [("tea", 60, "already"), (" ", 60, "a name"), ("a\nb", 60, "a name"), ("new", 59, "a minute")],
)
def test_a_bad_name_or_pace_is_refused(project, name, seconds, why):
    with pytest.raises(InputError, match=why):
        add_site(project, name, "news.example", (), seconds)
    assert text_of(project) == TYPED


def test_only_a_new_address_brings_the_guard_and_every_other_key_stays(project):
    before = entries(project)["daily"]
    edit_site(project, "daily", None, (), 3600)
    assert entries(project)["daily"] == before | {"poll_seconds": 3600}
    edit_site(project, "daily", "news.example", (), None)
    moved = {"poll_seconds": 3600, "start_urls": ["https://news.example/"], "public_only": True}
    del before["private"]
    assert entries(project)["daily"] == before | moved
    assert site_to_try(project.settings, "news.example", "daily").rule.title == "h1"


def test_a_source_with_a_credential_keeps_its_address(project):
    for address, hosts in ("news.example", ()), ("https://club.example/", ["news.example"]):
        with pytest.raises(InputError, match="changed only in"):
            edit_site(project, "members", address, hosts, None)
    with pytest.raises(InputError, match="changed only in"):
        site_to_try(project.settings, "news.example", "members")
    with pytest.raises(InputError, match="Only a feed or a site"):
        edit_site(project, "tea", None, (), 60)
    assert text_of(project) == TYPED


@pytest.mark.parametrize("name", ["daily", "members", "tea", "files"])
def test_any_source_can_be_paused_resumed_and_removed(project, name):
    before = entries(project)
    set_paused(project, name, True)
    assert project.read_again().settings.paused == {name}
    set_paused(project, name, False)
    assert text_of(project) == TYPED
    remove_source(project, name)
    assert entries(project) == {key: entry for key, entry in before.items() if key != name}
    with pytest.raises(InputError, match="any more"):
        set_paused(project, name, True)
