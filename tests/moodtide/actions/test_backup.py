import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import msgspec
import psutil
import pytest

from benchmarks.snapshot import mismatches, snapshot
from moodtide.actions.backup.archive import MANIFEST, Manifest
from moodtide.actions.backup.named_files import with_strings_replaced
from moodtide.actions.backup.restoring import restore
from moodtide.actions.backup.snapshot import HELD_FROM_BYTES, Snapshot
from moodtide.project import RESTORING, ProjectFolder
from moodtide.runtime.local.services import connected, service_pid
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from producers.scheduler.frontier_file import open_frontier, store_offset, stored_offset
from schemas.errors import InputError
from streams.emotion.scoring.loading import BUILTIN_MODEL
from streams.store.clickhouse import ClickHouse
from tests.support import invented
from tests.support.commands import Moodtide, eventually, write_rows

SETTINGS = """
[words]
dictionary_files = ['词典/words.txt']  # 'ours'
stop_word_files = ["../shared/stop.txt"]

[emotion]
scorer = "encoder"

[local]
maven_mirror = "https://me:SECRET@mirror.example/maven"

[web]
token_file = "token"

[[credentials]]
name = "weibo"
host = "m.weibo.cn"
file = "encoder/cookie.txt"

[[sources]]
type = "site"
name = "daily"
rule_file = "daily.toml"
"""
FILES = {
    "词典/words.txt": "邹市明\n",
    "daily.toml": 'start_urls = ["https://news.example/"]\narticle_pattern = "/a/"\n',
    "encoder/config.json": "{}",
    ".moodtide/kafka/data/pages-0/0.log": "pages",
    ".moodtide/clickhouse/data/store/part.bin": "rows",
}
LEFT_OUT = (
    *("token", "encoder/cookie.txt", "encoder/.git/config", "posts.csv"),
    *(".moodtide/kafka/server.properties", ".moodtide/clickhouse/status.json"),
)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def project(tmp_path):
    """Its servers' files are stand-ins, and no server runs."""
    made = Moodtide(tmp_path / "舆情 old")
    made.configure(SETTINGS)
    write(tmp_path / "shared/stop.txt", "转发\n")
    for name, text in (FILES | dict.fromkeys(LEFT_OUT, "SECRET")).items():
        write(made.folder / name, text)
    return made


@pytest.fixture
def archive(project, tmp_path):
    project.inline("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def new(tmp_path):
    return Moodtide(tmp_path / "elsewhere/new")


def refused(moodtide, *args):
    """Returns the message of a command that must change nothing."""
    root = moodtide.folder.parent.parent
    before = tree(root)
    message = moodtide.inline(*args, status=1).stderr
    assert tree(root) == before
    return message


def forged(path, files, **fields):
    sizes = {name: len(text) for name, text in files.items()}
    fields = {"release": "", "made_at": 0, "files": sizes, "folders": [], "secrets": []} | fields
    with ZipFile(path, "w") as contents:
        contents.writestr(MANIFEST, msgspec.json.encode(Manifest(**fields)))
        for name, text in files.items():
            contents.writestr(name, text)
    return path


def test_it_holds_what_the_settings_name_and_no_secret(project, archive, new):
    assert b"SECRET" not in archive.read_bytes()
    assert archive.stat().st_mode & 0o777 == 0o600
    assert "files back: encoder/cookie.txt, token." in new.inline("restore", archive).stderr
    assert {name: (new.folder / name).read_text("utf-8") for name in FILES} == FILES
    assert (new.folder / ".moodtide").stat().st_mode & 0o777 == 0o700
    assert not (new.folder / RESTORING).exists()
    write(new.folder / "token", "new")
    old, restored = (ProjectFolder.open(one.folder).settings for one in (project, new))
    assert restored.analysis == old.analysis
    assert restored.words.stop_word_files == ("restored/1/stop.txt",)


def test_only_whole_strings_of_the_settings_are_replaced():
    toml = """a = ["x", 'x', "\\u0078", '''x''', "x/y", "'x'", "#", "x"] # it's "x"\r\n"""
    wanted = """a = ["新", "新", "新", "新", "x/y", "'x'", "#", "新"] # it's "x"\r\n"""
    assert with_strings_replaced(toml.encode(), {"x": "新"}).decode() == wanted


def test_it_replaces_only_a_backup_and_only_with_a_sound_one(project, archive, monkeypatch):
    archive.chmod(0o644)
    project.inline("backup", archive)
    assert archive.stat().st_mode & 0o777 == 0o600
    before = tree(archive.parent)
    for name, advice in (("posts.csv", "is not a backup"), (".moodtide/b", "somewhere else")):
        assert advice in project.inline("backup", project.folder / name, status=1).stderr
    close = ZipFile.close

    def close_and_spoil(contents):
        writing = contents.fp and contents.mode == "w"
        close(contents)
        if writing:
            with Path(contents.filename).open("r+b") as file:
                file.seek(file.read().index("邹市明".encode()))
                file.write(b"?")

    monkeypatch.setattr(ZipFile, "close", close_and_spoil)
    assert "damaged" in project.inline("backup", archive, status=1).stderr
    assert tree(archive.parent) == before


def test_it_says_what_to_do_on_own_servers_and_in_an_empty_folder(tmp_path):
    moodtide = Moodtide(tmp_path)
    assert "no project" in moodtide.inline("backup", tmp_path / "b", status=1).stderr
    moodtide.configure('[kafka]\nservers = "kafka.invalid:9092"\n')
    assert "servers' own tools" in moodtide.inline("backup", tmp_path / "b", status=1).stderr
    assert list(tree(tmp_path)) == [tmp_path / "moodtide.toml"]


def test_a_cut_or_a_wrong_byte_anywhere_is_refused_or_harmless(archive, new, tmp_path):
    whole, messages = archive.read_bytes(), set()
    wanted = restore(archive, tmp_path / "right").files
    for place in range(0, len(whole), 23):
        for spoilt in (
            whole[:place],
            whole[:place] + bytes([~whole[place] & 255]) + whole[place + 1 :],
        ):
            archive.write_bytes(spoilt)
            try:
                restore(archive, new.folder)
            except InputError as error:
                messages.add(str(error).removeprefix(str(archive))[:18])
                assert not new.folder.parent.exists()
                continue
            for name in wanted:
                assert (new.folder / name).read_bytes() == (tmp_path / "right" / name).read_bytes()
            shutil.rmtree(new.folder.parent)
    assert messages == {" is damaged or cut", " is not an archive"}


def test_foreign_archives_are_refused(new, tmp_path):
    path = tmp_path / "other.zip"
    assert "Cannot read" in refused(new, "restore", path)
    with ZipFile(path, "w") as contents:
        contents.writestr("moodtide.toml", "")
    assert "not an archive that `moodtide backup` wrote" in refused(new, "restore", path)
    assert "of format 2" in refused(new, "restore", forged(path, {}, format=2))
    for name in ("../out", "a/../../out", str(tmp_path / "out")):
        assert "not a path inside" in refused(new, "restore", forged(path, {name: "x"}))
        assert "not a path inside" in refused(new, "restore", forged(path, {}, folders=[name]))


def test_nothing_in_the_folder_is_overwritten_or_followed(archive, new, tmp_path):
    for name, advice in (
        ("moodtide.toml", "holds a project"),
        (".moodtide", "holds a project"),
        ("daily.toml", "in its way"),
    ):
        write(new.folder / name, "")
        assert advice in refused(new, "restore", archive)
        (new.folder / name).unlink()
    (new.folder / "encoder").symlink_to(tmp_path / "shared")
    assert "in its way" in refused(new, "restore", archive)


def test_a_killed_restore_keeps_commands_out_and_can_be_run_again(archive, new):
    new.inline("restore", archive)
    wanted = tree(new.folder)
    (new.folder / RESTORING / "files").mkdir(parents=True)
    (new.folder / ".moodtide").rename(new.folder / RESTORING / "files/.moodtide")
    assert "`moodtide restore` has not finished" in refused(new, "trend")
    new.inline("restore", archive)
    assert tree(new.folder) == wanted


def test_a_killed_backups_draft_goes_with_the_next(project, archive):
    script = (
        "import os, sys, pathlib, moodtide.atomic_write as atomic\n"
        "with atomic.replacing(pathlib.Path(sys.argv[1])) as draft:\n"
        "    draft.write_text('half'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, archive], check=True)
    assert list(archive.parent.glob(".*.part"))
    project.inline("backup", archive)
    assert not list(archive.parent.glob(".*.part"))


def test_a_snapshot_ignores_what_the_servers_do_afterwards(project):
    data = project.folder / ".moodtide/kafka/data/pages-0"
    wanted = {"0.log": "small", "1.log": "1" * HELD_FROM_BYTES, "2.log": "2" * HELD_FROM_BYTES}
    for name, text in wanted.items():
        write(data / name, text)
    with Snapshot.take(ProjectFolder.open(project.folder)) as taken:
        write(data / "0.log", "other")
        (data / "1.log").unlink()
        with (data / "2.log").open("a") as file:
            file.write("more")
        found = {one.name[-5:]: b"".join(one.chunks()).decode() for one in taken.members}
    assert found.items() >= wanted.items()


def test_it_waits_for_an_erasure_to_finish(project, new, tmp_path):
    with alone(ProjectFolder.open(project.folder), "erase"):
        backup = project.start("backup", tmp_path / "b", stderr=subprocess.PIPE, text=True)
        assert "Waiting for `moodtide erase`" in backup.stderr.readline()
        write(project.folder / ".moodtide/kafka/data/pages-0/0.log", "redacted")
    backup.communicate()
    new.inline("restore", tmp_path / "b")
    assert (new.folder / ".moodtide/kafka/data/pages-0/0.log").read_text() == "redacted"


def test_it_holds_the_labels_that_were_given_in_the_page(project, new, tmp_path):
    name, labels = ".moodtide/audits/s0123abcd.csv", "item,label\ns0123abcd-1,joy\n"
    (project.folder / name).parent.mkdir()
    (project.folder / name).write_text(labels)
    project.inline("backup", tmp_path / "backup.zip")
    new.inline("restore", tmp_path / "backup.zip")
    assert (new.folder / name).read_text() == labels


def test_the_frontier_is_copied_while_the_scheduler_holds_it(project, new, tmp_path):
    with open_frontier(project.folder / ".moodtide/frontier.sqlite") as frontier:
        with frontier:
            store_offset(frontier, "reports", 7)
        store_offset(frontier, "reports", 8)  # and not committed
        project("backup", tmp_path / "backup.zip")
    new.inline("restore", tmp_path / "backup.zip")
    with open_frontier(new.folder / ".moodtide/frontier.sqlite") as frontier:
        assert stored_offset(frontier, "reports") == 7


@pytest.mark.parametrize(("a_day", "backups"), [(40, 1), (3000, 2)])
@pytest.mark.long
def test_a_backup_taken_during_an_import_gives_an_undisturbed_runs_results(
    tmp_path, request, a_day, backups
):
    """The quick trial takes the results of the import that went on for undisturbed."""
    posts = write_rows(tmp_path / "posts.jsonl", invented.story(a_day=a_day))
    settings = f"[emotion]\nscorer = '{BUILTIN_MODEL}'\n"
    old = Moodtide(tmp_path / "old")
    old.configure(settings)
    with Pipeline.open(ProjectFolder.open(old.folder)) as pipeline:
        tables = pipeline.ready().database
        with old.start("import", posts) as importing:
            for number in range(backups):
                stored = 5 * a_day * number // backups
                eventually(lambda: tables.value("SELECT count() FROM copies") > stored)  # noqa: B023
                old.inline("backup", tmp_path / f"{number}.zip")
                assert importing.poll() is None
        assert importing.returncode == 0
        wanted = snapshot(pipeline.settings.clickhouse)
        passwords = pipeline.settings.kafka.password, pipeline.settings.clickhouse.password
    assert len(wanted["documents"]) == 5 * a_day
    if backups > 1:
        undisturbed = request.getfixturevalue("new_cluster")(settings)
        undisturbed.inline("import", "--workers", 1, posts)
        assert not mismatches(undisturbed.snapshot(), wanted)

    for number in range(backups):
        archive, new = tmp_path / f"{number}.zip", Moodtide(tmp_path / f"new {number}")
        assert not any(one.reveal().encode() in archive.read_bytes() for one in passwords)
        assert "at work then" in new.inline("restore", archive).stderr
        with connected(ProjectFolder.open(new.folder), clickhouse=True) as restored:
            assert "no longer match" not in new.inline("import", posts).stderr
            assert not mismatches(wanted, snapshot(restored.clickhouse))


def test_the_services_go_on_when_a_backup_is_killed(tmp_path):
    script = (
        "import sys, pathlib, moodtide.project as p, moodtide.runtime.local.services as s\n"
        "with s.paused(p.ProjectFolder.open(pathlib.Path(sys.argv[1]))):\n"
        "    print(flush=True); sys.stdin.read()"
    )
    project = ProjectFolder.open(tmp_path)
    with connected(project, clickhouse=True) as settings:
        command = [sys.executable, "-c", script, tmp_path]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as backup:
            backup.stdout.readline()
            assert psutil.Process(service_pid(project, "clickhouse")).status() == "stopped"
            backup.kill()
        assert ClickHouse(settings.clickhouse).database("system").value("SELECT 1") == 1
