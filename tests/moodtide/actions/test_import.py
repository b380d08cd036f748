"""`import`, from a file to the results."""

import json
import os
import random
import re
import signal
import subprocess
from contextlib import suppress
from datetime import date
from itertools import permutations
from pathlib import Path

import psutil
import pytest

from benchmarks.posts import read_posts
from benchmarks.snapshot import mismatches, snapshot
from benchmarks.words import rising_on, story_figures
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from producers.kafka.admin import KafkaAdmin
from schemas.messages.topics import Topics
from streams.store.generations import Catalogue
from tests.support import plain
from tests.support.commands import Moodtide, eventually, write_rows
from tests.support.invented import START, post, story


def kill_worker_on_the_way(moodtide, path, clickhouse):
    """Imports with the local services, and kills the worker once it has stored something."""
    catalogue = Catalogue(clickhouse)
    with moodtide.start("import", path, stderr=subprocess.PIPE, text=True) as importing:
        eventually(lambda: catalogue.exists() and catalogue.pointer())
        eventually(lambda: catalogue.live().database.value("SELECT count() FROM copies"))
        (worker,) = (c for c in psutil.Process(importing.pid).children() if "worker" in c.cmdline())
        with suppress(psutil.NoSuchProcess):  # it may have ended with the import
            worker.kill()
        said = importing.communicate()[1]
    assert importing.returncode == 0, said
    assert "worker was killed by signal 9" in said
    return said


def assert_august_reads_like_the_news(generation, rows):
    days = {day: rising_on(generation, date(2026, 8, day), 20) for day in range(13, 20)}
    for day, name in ((13, "邹市明"), (14, "王嘉尔"), (16, "谷爱凌")):
        assert name in days[day]
    for words in days.values():
        assert [w for w in words if "曝" in w or w.isdigit() or w in ("收起", "扶持")] == []
        assert [(a, b) for a, b in permutations(words, 2) if a in b] == []
    topics = {row["id"]: row["found_under"] for row in rows}
    for day in (13, 19):
        assert min(story_figures(generation, date(2026, 8, day), topics)) >= 0.8


def imported_plainly(new_cluster, path, documents, grains):
    moodtide = new_cluster()
    moodtide.start("worker", "--quiet")
    assert f"holds {documents:,} documents" in moodtide.inline("import", path).stderr
    stored = moodtide.rows("export")
    assert len(stored) == documents
    for every in grains:
        plain.assert_trend_agrees(moodtide.rows("trend", "--every", every), stored, every)
    return moodtide


@pytest.mark.timeout(600)
@pytest.mark.long
def test_real_posts_give_the_series_and_words_that_they_should(data, new_cluster):
    path = data / "posts/weibo_2026-08.jsonl.gz"
    moodtide = imported_plainly(new_cluster, path, 64_592, ["1h", "1d"])
    day = ("--from", "2026-08-19", "--to", "2026-08-20")
    assert "七夕" in [row["word"] for row in moodtide.rows("hot", "--rising", *day)[:5]]
    assert_august_reads_like_the_news(Catalogue(moodtide.clickhouse).live(), read_posts(path))


@pytest.mark.long
def test_repeating_shuffling_and_killing_change_no_result(tmp_path, new_cluster):
    data = os.environ.get("MOODTIDE_TEST_DATA")
    rows = read_posts(Path(data, "posts/weibo_2026-08.jsonl.gz"))[::12] if data else story()
    path = write_rows(tmp_path / "posts.jsonl", rows)
    plainly = imported_plainly(new_cluster, path, len(rows), ["5m", "1h", "1d"])
    expected = plainly.snapshot()
    assert "0 of them new" in plainly.inline("import", path).stderr
    assert mismatches(expected, plainly.snapshot()) == []

    # Shuffled, a fifth of it twice, and in a folder with services of its own.
    random.Random(3).shuffle(rows)
    local = Moodtide(tmp_path / "舆情 监测")
    local.folder.mkdir()
    shuffled = write_rows(local.folder / path.name, rows + rows[::5])
    with connected(ProjectFolder.open(local.folder), clickhouse=True) as settings:
        kill_worker_on_the_way(local, shuffled, settings.clickhouse)
        assert mismatches(expected, snapshot(settings.clickhouse)) == []


@pytest.mark.long
def test_rejected_rows_are_counted_and_the_rest_are_stored(new_cluster, tmp_path):
    path = tmp_path / "mixed.csv"
    path.write_text(
        "posted_at,text\n2025-03-01 10:00,好\nsoon,坏\n2099-01-01,未来\n2025-03-01 11:00,也好\n"
        "2025-03-01 10:00,好\n",
        encoding="utf-8-sig",
    )
    moodtide = new_cluster()
    preview = moodtide.inline("import", "--dry-run", path)
    moodtide.start("worker", "--quiet", "--role", "enrich", "--role", "events")
    moodtide.start("worker", "--quiet", "--role", "series", "--role", "words")
    for said in (preview.stderr, moodtide("import", path).stderr):
        assert re.search("5 rows read, 2 (to store|stored), 1 repeated, 2 rejected", said)
        assert "unreadable date: 1 row, such as line 3" in said
        assert "date in the future: 1 row, such as line 4" in said
    previewed = [json.loads(line)["id"] for line in preview.stdout.splitlines()]
    assert [row["id"] for row in moodtide.rows("posts")] == previewed[::-1]

    # A document counts as stored for the first file that brings it.
    for name, texts in (("a", "一二"), ("b", "二三好")):
        rows = [{"posted_at": "2025-03-01 10:00", "text": text} for text in texts]
        write_rows(tmp_path / f"{name}.jsonl", rows)
    files = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    said = moodtide.inline("import", *files, "--source", "x").stderr
    assert "a.jsonl: 2 rows read, 2 stored, 0 repeated" in said
    assert "b.jsonl: 3 rows read, 1 stored, 2 repeated" in said

    flood = write_rows(tmp_path / "flood.jsonl", [{"posted_at": "soon", "text": "坏"}] * 60)
    assert "has no row that can be imported" in moodtide.inline("import", flood, status=1).stderr
    assert "A flood of dead letters: 60 from flood" in moodtide.inline("status").stdout


@pytest.mark.long
def test_with_no_worker_it_loses_nothing_and_it_starts_as_many_as_it_is_told(
    new_cluster, tmp_path, monkeypatch
):
    monkeypatch.setattr("moodtide.runtime.waiting.NO_WORKER_SECONDS", 5)
    moodtide = new_cluster()
    path = write_rows(tmp_path / "one.jsonl", [post(START, "你好", 9999)])
    assert "No worker is running" in moodtide.inline("import", path, status=1).stderr
    assert moodtide.rows("status")[0]["log"]["lag"]["enrich"] == 1

    rows = story(days=1)
    path = write_rows(tmp_path / "posts.jsonl", rows)
    refused = moodtide.inline("import", "--dry-run", "--workers", "2", path, status=2)
    assert "leave out" in refused.stderr
    with moodtide.start("import", "--workers", "2", path, stderr=subprocess.PIPE, text=True) as run:
        children = psutil.Process(run.pid).children
        eventually(lambda: sum("enrich" in child.cmdline() for child in children()) == 2)
        assert f"holds {1 + len(rows):,} documents" in run.communicate()[1]


@pytest.mark.long
def test_an_import_that_is_cut_off_is_named_beside_the_results_until_it_is_done(tmp_path):
    moodtide = Moodtide(tmp_path)
    path = write_rows(tmp_path / "one.jsonl", [post(START, "你好")])
    with (
        connected(ProjectFolder.open(tmp_path), kafka=True, clickhouse=True) as settings,
        moodtide.start("import", path, stderr=subprocess.PIPE, text=True) as importing,
    ):
        admin, pages = KafkaAdmin(settings.kafka), Topics(settings.kafka).pages
        admin.create_missing([pages])  # a new project's worker starts before its topics are there
        children = psutil.Process(importing.pid).children
        (worker,) = eventually(lambda: [c for c in children() if "worker" in c.cmdline()])
        worker.suspend()
        eventually(lambda: any(admin.ends(pages).values()))
        importing.send_signal(signal.SIGINT)
        with suppress(psutil.NoSuchProcess):  # it may have ended with the import
            worker.kill()
        assert "Import the same again" in importing.communicate()[1]
    with connected(ProjectFolder.open(tmp_path), clickhouse=True):
        assert "run --until-idle" in moodtide.inline("trend").stderr
        assert "holds 1 document." in moodtide("run", "--until-idle").stderr
        assert moodtide.inline("trend").stderr == ""


def test_a_dry_run_and_a_bad_file_start_no_service(tmp_path):
    moodtide = Moodtide(tmp_path)
    path = write_rows(tmp_path / "one.jsonl", [post(START, "你好")])
    assert json.loads(moodtide.inline("import", "--dry-run", path).stdout)["text"] == "你好"
    refused = moodtide.inline("import", path, tmp_path / "none.csv", status=1)
    assert "does not exist" in refused.stderr
    assert list(tmp_path.iterdir()) == [path]
