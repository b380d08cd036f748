"""The Python API, and the examples of docs/python.md."""

import asyncio
import json
import re
import subprocess
import sys
from datetime import UTC, date, datetime

import msgspec
import numpy as np
import pandas as pd
import pytest

import moodtide
from moodtide.project import ProjectFolder as Folder
from moodtide.runtime.local.services import connected, service_pid
from tests import ROOT
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, START, post

DOCS = ROOT / "docs" / "python.md"

pytestmark = pytest.mark.filterwarnings("ignore::moodtide.MoodtideWarning")


@pytest.fixture(scope="module")
def ask(stored_project, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("notebook") / "my-project").mkdir()
    return Asker(stored_project, folder)


@pytest.fixture(scope="module")
def project(ask):
    with pytest.MonkeyPatch.context() as patch:
        for variable, value in ask.env.items():
            patch.setenv(variable, value)
        project = moodtide.Project(ask.folder)
    with project:
        yield project


def test_the_export_list_is_all_that_is_public():
    assert dir(moodtide) == moodtide.__all__
    assert [getattr(moodtide, name).__name__ for name in moodtide.__all__] == moodtide.__all__
    text = DOCS.read_text("utf-8")
    methods = [name for name in vars(moodtide.Project) if not name.startswith("_")]
    assert [name for name in (*moodtide.__all__, *methods) if name not in text] == []
    assert not hasattr(moodtide, "Results")


def test_the_command_line_does_not_load_it():
    code = "import sys, moodtide.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"moodtide.api", "numpy", "clickhouse_connect"}.isdisjoint(loaded)


def test_the_examples_run_in_an_event_loop_as_in_a_notebook(ask, monkeypatch):
    for variable, value in ask.env.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.chdir(ask.folder.parent)
    names = {}

    async def notebook():
        for cell in re.findall(r"```python\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL):
            exec(cell, names)

    asyncio.run(notebook())
    assert names["gaps"]["reason"].tolist() == ["captcha"]
    assert len(names["frame"]) > 200


@pytest.mark.parametrize(
    ("query", "command"),
    [
        (
            lambda p: p.trend(source="file", kind="personal", every="1D", limit=np.int64(2)),
            "trend --source file --kind personal --every 1d --limit 2",
        ),
        (lambda p: p.turns(), "turns"),
        (lambda p: p.episodes(limit=1), "turns --explain --limit 1"),
        (lambda p: p.hot(hashtags=True), "hot --hashtags"),
        (lambda p: p.stories(), "stories"),
        (lambda p: p.word("爆炸"), "word 爆炸"),
        (lambda p: p.word("仓库", show="companions"), "word 仓库 --show companions"),
        (lambda p: p.word("爆炸", show="posts", limit=2), "word 爆炸 --show posts --limit 2"),
        (lambda p: p.posts(emotion="Anger", limit=2), "posts --emotion anger --limit 2"),
        (
            lambda p: p.features(start="2025-03-05 22:00"),
            "posts --features --from 2025-03-05T22:00",
        ),
        (lambda p: list(p.documents(limit=3)), "export --limit 3"),
        (
            lambda p: p.similar(
                series="polarity", within="phone", start="2025-03-04 06:00", end="2025-03-05"
            ),
            "similar --series polarity --in phone --from 2025-03-04T06:00 --to 2025-03-05",
        ),
        (lambda p: p.lead("phone"), "similar --against phone"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_query_gives_its_commands_rows(ask, project, query, command):
    rows = query(project)
    assert len(pd.DataFrame(rows)) == len(rows) > 0
    assert json.loads(msgspec.json.encode(rows)) == ask.rows(*command.split())


@pytest.mark.parametrize(
    "start",
    [
        "2025年3月5日",
        date(2025, 3, 5),
        datetime(2025, 3, 5),  # noqa: DTZ001
        datetime(2025, 3, 4, 16, tzinfo=UTC),
        pd.Timestamp("2025-03-05"),
        pd.Timestamp("2025-03-05 01:00:00.000000001", tz="Asia/Tokyo"),
        np.datetime64("2025-03-05T00:00:00.000000000"),
    ],
)
def test_a_time_may_be_of_any_usual_type(project, start):
    assert project.trend(start=start)[0]["time"].timestamp() == START + 4 * DAY


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"watch": "phones"}, "There is no watch 'phones'. There are: 'all', 'phone'."),
        ({"source": ["file", "x"]}, "There is no source 'x'"),
        ({"kind": "post"}, "kind: 'post' is not one of"),
        ({"every": "1w"}, "every: '1w' is not one of"),
        ({"limit": 0}, "limit: 0 is not"),
        ({"limit": 2.5}, "limit: 2.5 is not"),
        ({"start": pd.NaT}, "start: 'NaT' is not one time"),
        ({"start": "2025-03-02", "end": date(2025, 3, 2)}, "end must be later than start"),
    ],
)
def test_a_wrong_filter_is_refused_at_once(project, filters, message):
    with pytest.raises(moodtide.InputError, match=re.escape(message)):
        project.documents(**filters)


def test_an_unknown_filter_is_not_passed_over(project):
    with pytest.raises(TypeError, match="no filter 'to'"):
        project.trend(to="2025-03-02")


def test_a_gap_is_a_warning_at_the_callers_line(ask, project):
    with pytest.warns(moodtide.MoodtideWarning) as caught:
        project.trend(every="1d")
    assert [(f"{one.message}\n", one.filename) for one in caught] == [
        (ask("trend", "--every", "1d").stderr, __file__)
    ]


def test_a_local_service_starts_once_follows_a_replay_and_stops(tmp_path):
    folder, project = Folder.open(tmp_path), moodtide.Project(tmp_path)
    with pytest.raises(moodtide.InputError, match="Nothing is stored"):
        project.trend()
    with connected(folder, clickhouse=True) as settings:
        bench = Bench(settings.clickhouse)
        bench.write(imported([post(START, "你好")]))
        (tmp_path / "moodtide.toml").write_text(
            f'[clickhouse]\ndatabase = "{bench.clickhouse.database}"'
        )
        pid, project = service_pid(folder, "clickhouse"), moodtide.Project(tmp_path)
        assert [row["text"] for row in project.documents()] == ["你好"]
    bench.withdraw("run")
    assert list(project.documents()) == []
    assert service_pid(folder, "clickhouse") == pid
    project.close()
    assert service_pid(folder, "clickhouse") is None


def test_analyze_gives_a_row_for_each_item_of_a_column():
    values = ["太開心了 ", np.nan, None, pd.NA, "", 666, "半个\ud83d"]
    rows = moodtide.analyze(pd.Series(values, index=range(9, 2, -1), dtype=object))
    assert [row["text"] for row in rows] == ["太開心了 ", None, None, None, "", "666", "半个\ud83d"]
    assert [row["emotion"] for row in rows[:5]] == ["joy", None, None, None, None]
    assert moodtide.analyze("太開心了 ") == moodtide.analyze(iter(values[:1])) == rows[:1]
    assert moodtide.analyze([]) == []


@pytest.mark.parametrize(
    "texts", [pd.DataFrame({"text": ["好"]}), {"text": "好"}, "好".encode(), [["好"]], None]
)
def test_analyze_refuses_what_is_not_texts(texts):
    with pytest.raises(moodtide.InputError, match=r"texts.* is a"):
        moodtide.analyze(texts)
