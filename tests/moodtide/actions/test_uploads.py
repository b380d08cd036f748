"""An uploaded copy lasts no longer than it is needed."""

import errno
import gzip
import os
import time
from types import SimpleNamespace

import pytest

from moodtide.actions.backup.snapshot import Snapshot
from moodtide.actions.importing.uploads import (
    MOST_WAITING,
    OUTCOME_SECONDS,
    UNATTENDED_SECONDS,
    Uploads,
    safe_name,
)
from moodtide.actions.upload_folders import erase_uploads, uploads_folder
from moodtide.project import ProjectFolder
from producers.importing.inputs import Input
from schemas.errors import InputError


@pytest.fixture
def project(tmp_path):
    return ProjectFolder.open(tmp_path)


@pytest.fixture
def uploads(project):
    yield (uploads := Uploads(project))
    uploads.close()


def add(uploads, name="a.csv", state="new"):
    with uploads.receiving(name, 6) as (id_, copy):
        copy.write_text("secret")
    return uploads.update(id_, "new", state).id


def states(uploads):
    return {one.name: one.state for one in uploads.all()}


def copies(project):
    return len(list(uploads_folder(project).glob("*/copy")))


@pytest.mark.parametrize(
    ("sent", "name"),
    [
        ("../../moodtide.toml", "moodtide.toml"),
        ("C:\\Users\\li\\八月.xlsx", "八月.xlsx"),
        ("..", "upload"),
        ("a\r\nb\0\u202evsc.exe", "a b vsc.exe"),
        ("😀" * 300 + ".csv", "😀" * 59 + ".csv"),
    ],
)
def test_a_name_is_only_a_name(sent, name):
    assert safe_name(sent) == name


def test_a_copy_is_private_and_goes_when_its_import_ends(uploads, project):
    copy = uploads.copy_of(id_ := add(uploads, state="importing"))
    assert not any(path.stat().st_mode & 0o077 for path in (copy, *copy.parents[:3]))
    uploads.update(id_, "importing", "done")
    assert (copies(project), states(uploads)) == (0, {"a.csv": "done"})
    with pytest.raises(InputError, match="dealt with"):
        uploads.update(id_, "new", "queued")


def test_what_a_stopped_import_had_unpacked_goes_too(uploads):
    copy = uploads.copy_of(id_ := add(uploads, state="importing"))
    copy.write_bytes(gzip.compress(b"secret"))
    with Input(copy, scratch=copy.parent).on_disk() as unpacked:
        os.link(unpacked, unpacked.with_suffix(".left"))  # as a kill would leave it
    (copy.parent / "a.rejected.csv").touch()
    assert len(list(copy.parent.iterdir())) == 4
    uploads.update(id_, "importing", "stopped")
    assert {path.name for path in copy.parent.iterdir()} == {"a.rejected.csv", "record.json"}


def test_what_is_abandoned_expires(uploads, project, monkeypatch):
    for state in ("new", "queued", "done"):
        add(uploads, state, state)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + UNATTENDED_SECONDS + 1)
    assert (states(uploads), copies(project)) == ({"queued": "queued", "done": "done"}, 1)
    monkeypatch.setattr(time, "time", lambda: now + OUTCOME_SECONDS + 1)
    assert states(uploads) == {"queued": "queued"}


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_next_server_says_what_was_cut_off_and_no_copy_stays(uploads, project, is_killed):
    earlier = Uploads(project)
    for state in ("new", "queued", "importing"):
        add(earlier, state, state)
    assert (states(uploads), copies(project)) == ({}, 3)  # they are another server's
    if is_killed:
        for lock in earlier._locks.values():
            os.close(lock)
    else:
        earlier.close()
        assert not copies(project)
    assert states(uploads) == {"queued": "stopped", "importing": "stopped"}
    assert not copies(project)


def test_a_full_disk_is_explained_and_leaves_nothing(uploads, project, monkeypatch):
    with pytest.raises(InputError, match="No space left"), uploads.receiving("a.csv", 1):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(InputError, match="too little room"):
        add(uploads)
    assert not list(uploads_folder(project).iterdir())


def test_only_so_many_wait_and_a_backup_has_none_and_an_erasure_takes_all(uploads, project):
    for _ in range(MOST_WAITING):
        add(uploads)
    with pytest.raises(InputError, match="files are waiting"):
        add(uploads)
    with Snapshot.take(project) as snapshot:
        assert not snapshot.members
    erase_uploads(project)
    assert (copies(project), states(uploads)) == (0, {})
    add(uploads)
    assert copies(project) == 1
