"""How a worker follows the settings file, whatever state that is in."""

import os
from pathlib import Path
from threading import Event, Thread

import pytest

from moodtide.project import ProjectFolder
from moodtide.runtime import filling
from moodtide.runtime.drift import watch_file
from moodtide.runtime.filling import Filler
from moodtide.runtime.pipeline import Pipeline
from schemas.settings.project import Settings
from schemas.settings.watches import Watch
from tests.support.commands import eventually

TEA = '[[watches]]\nname = "tea"\nany = ["茶"]\n'
RICE = Watch(name="rice", any=("米",))


def save(pipeline, text):
    pipeline.project.settings_file.write_text(text, "utf-8")


def stored(pipeline):
    return {watch.name: watch.any for watch in pipeline.catalogue.live().analysis.watches}


@pytest.fixture
def pipeline(tmp_path, cluster_env, monkeypatch):
    for variable, value in cluster_env.items():
        monkeypatch.setenv(variable, value)
    (tmp_path / "moodtide.toml").write_text(TEA, "utf-8")
    with Pipeline.open(ProjectFolder.open(tmp_path)) as pipeline:
        pipeline.ready()
        yield pipeline


def test_neither_a_mistake_in_the_file_nor_a_failure_ends_the_following(
    pipeline, monkeypatch, caplog
):
    monkeypatch.setattr(filling, "FILE_SECONDS", 0.02)
    monkeypatch.setattr(filling, "FAILURE_SECONDS", 0)
    failures, ending = [RuntimeError("a bug")], Event()

    def leads():
        if failures:
            raise failures.pop()
        return False

    thread = Thread(target=Filler(pipeline, pipeline.catalogue.live(), ending).run, args=(leads,))
    thread.start()
    try:
        save(pipeline, TEA[:-3])
        eventually(lambda: "The watches stay as they were. moodtide.toml" in caplog.text)
        assert "RuntimeError: a bug" in caplog.text
        save(pipeline, TEA.replace("茶", "绿茶"))
        eventually(lambda: stored(pipeline) == {"tea": ("绿茶",)})

        pipeline.catalogue.live().change_watches(lambda _: {"tea": None}, "laptop")
        save(pipeline, TEA)
        eventually(lambda: "the watch 'tea' is new. Run `moodtide watch apply`" in caplog.text)
    finally:
        ending.set()
        thread.join()


def test_a_file_that_is_empty_gone_or_for_other_results_removes_no_watch(pipeline, monkeypatch):
    def applied():
        pipeline.apply_watches(pipeline.catalogue.live())
        return list(stored(pipeline))

    save(pipeline, "")
    assert applied() == ["tea"]
    pipeline.project.settings_file.unlink()
    assert applied() == ["tea"]
    with monkeypatch.context() as patch:
        patch.delenv("MOODTIDE_CLICKHOUSE_DATABASE")
        save(pipeline, '[clickhouse]\ndatabase = "another"')
        assert applied() == ["tea"]
    save(pipeline, "# No more tea.")
    assert applied() == []


def test_a_project_with_no_documents_keeps_its_generation_and_other_files_watches(pipeline):
    not_utf8 = ProjectFolder(Path(os.fsdecode("/舆情".encode("gbk"))), Settings())
    laptop = watch_file(not_utf8).owner
    pipeline.catalogue.live().change_watches(lambda _: {"rice": RICE}, laptop)
    for more, generation in ("", 1), ('timezone = "UTC"\n', 2):
        save(pipeline, more + TEA.replace("茶", "绿茶"))
        with Pipeline.open(pipeline.project.read_again()) as later:
            live = later.ready()
        assert (live.number, stored(pipeline)) == (generation, {"rice": ("米",), "tea": ("绿茶",)})
        assert live.watch_list.owners[RICE] == laptop
