"""Whatever the page does to a settings file, nothing is lost and the next `run` starts."""

import errno
import os
from codecs import BOM_UTF8
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from moodtide.actions.alert_routes import Choices, Draft, remove_route, save_route
from moodtide.actions.language_model import set_model
from moodtide.actions.sources.editing import add_site, remove_source, set_paused
from moodtide.actions.watching import add_watch, edit_watch, remove_watch
from moodtide.alerts.routing import check_routes
from moodtide.project import ProjectFolder
from schemas.errors import InputError, SettingsError

TEA = '[[watches]]\nname = "tea"\nany = ["茶"]\n'
SITE = '[[sources]]\ntype = "site"\nname = "news"\nstart_urls = ["https://news.example/"]\n'
ROUTE = '[[alerts.routes]]\nname = "desk"\ntype = "webhook"\nurl_env = "HOOK"\n'
TYPED = """\
# 我的项目
alerts.quiet_hours = 2
web = { port = 0 }

[[ "sources" ]]  # the paper
type = 'site'
name = 'news'
start_urls = [
  # [[sources]]
  "https://news.example/",  # the front ]
]
rule.title_start = \'\'\'
[[watches]]
name = "tea"\'\'\'
rule.title_end = "</h1>"

[[watches]]
\t"name" = "tea"
\tsources = ["news"]
\tany = ["茶"]  # not 咖啡
"""
MODEL = "https://llm.example.org/v1"


def project_with(folder, saved):
    (folder / "moodtide.toml").write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return ProjectFolder.open(folder)


@pytest.mark.parametrize(("mark", "end"), [(b"", "\n"), (BOM_UTF8, "\r\n")])
def test_changes_that_are_taken_back_leave_the_file_as_it_was_saved(tmp_path, mark, end):
    project = project_with(tmp_path, saved := mark + TYPED.replace("\n", end).encode())
    add_watch(project, "rice", {"any": ["米"]})
    edit_watch(project, "tea", {"none": ["奶茶"]})
    add_site(project, "other", "other.example", (), 300)
    set_paused(project, "news", True)
    save_route(project, Draft(route=Choices(name="desk", type="wecom"), secrets={"url": MODEL}))
    now = project.read_again().settings
    assert [watch.none for watch in now.watches] == [("奶茶",), ()]
    assert (now.paused, now.alerts.quiet_hours, len(now.alerts.routes)) == ({"news"}, 2, 1)

    remove_route(project, "desk")
    set_paused(project, "news", False)
    remove_source(project, "other")
    edit_watch(project, "tea", {"none": []})
    remove_watch(project, "rice")
    lines = project.settings_file.read_bytes().split(end.encode())
    assert list(filter(None, lines)) == list(filter(None, saved.split(end.encode())))


@pytest.mark.parametrize(
    "user",
    [
        '[[watches]]\nname = "green"\nany = ["绿"]\nwithin = "tea"\n',
        ROUTE + 'watches = ["tea"]\n',
        ROUTE + '[[alerts.thresholds]]\nwatch = "tea"\nseries = "anger"\nabove = 0.3\n',
        SITE + 'focus = ["tea"]\n',
        SITE + 'order = "focused"\n',
    ],
    ids=["facet", "route", "threshold", "focus", "focused"],
)
def test_a_watch_that_is_needed_stays(tmp_path, user):
    project = project_with(tmp_path, TEA + user)
    with pytest.raises(InputError, match="is used by"):
        remove_watch(project, "tea")
    assert project.settings_file.read_text("utf-8") == TEA + user


def test_a_watch_outlasts_its_source_as_its_documents_do(tmp_path):
    remove_source(project := project_with(tmp_path, TYPED + ROUTE), "news")
    check_routes(now := project.read_again().settings)
    assert (now.sources, now.watches[0].sources) == ((), ("news",))


@pytest.mark.parametrize("typed", ["briefs = { model = 'm' }\n", "briefs.model = 'm'\n"])
def test_a_table_with_no_header_is_left_alone_and_its_key_is_not_kept(tmp_path, typed):
    project = project_with(tmp_path, typed)
    with pytest.raises(SettingsError, match=r"under \[briefs\]"):
        set_model(project, MODEL, "m", "sk-secret")
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == [typed]


def test_a_read_only_folder_is_explained(tmp_path, monkeypatch):
    def refuse(*_, **__):  # as permissions would not, for root
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    project = project_with(tmp_path, TEA)
    monkeypatch.setattr(Path, "mkdir", refuse)
    for key in ("", "sk-secret"):
        with pytest.raises(InputError, match=r"Cannot write .*Read-only"):
            set_model(project, MODEL, "m", key)
    assert project.settings_file.read_text("utf-8") == TEA


def test_edits_at_once_all_stay_though_there_was_no_file(tmp_path):
    project, names = ProjectFolder.open(tmp_path), set("甲乙丙丁戊己")
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: add_watch(project, name, {"any": [name]}), names))
    assert {watch.name for watch in project.read_again().settings.watches} == names
