"""Unpacks an archive beside its place, and moves it in only once all of it has been checked."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from moodtide.actions.backup.archive import Archive, Manifest
from moodtide.atomic_write import sync
from moodtide.project import RESTORING, STATE
from moodtide.runtime.local.home import try_lock
from moodtide.terminal import progress_bars
from schemas.errors import InputError
from schemas.settings.loading import FILE_NAME


def restore(path: Path, folder: Path) -> Manifest:
    """A failure leaves the folder as it was. After a kill, running this again finishes."""
    folder = folder.resolve()
    draft = folder / RESTORING
    try:
        with Archive.open(path) as archive, ExitStack() as lock, ExitStack() as undo:
            _make_folder(folder, undo)
            lock.enter_context(_alone_in(folder))
            if os.path.lexists(folder / STATE) or (
                os.path.lexists(folder / FILE_NAME) and not draft.exists()
            ):
                raise InputError(
                    f"{folder} holds a project already, which is left as it is. "
                    "Restore to another folder, with `moodtide -C DIR restore FILE`."
                )
            if not draft.exists():  # or else it still marks what an earlier try has moved in
                draft.mkdir(mode=0o700)
                undo.callback(shutil.rmtree, draft)
            _unpack(archive, draft / "files")
            _move_in(archive.manifest, draft / "files", folder, undo)
            undo.pop_all()
            sync(folder)
            shutil.rmtree(draft)
            return archive.manifest
    except OSError as error:
        raise InputError(f"Cannot restore to {folder}: {error.strerror}.") from error


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        if not try_lock(descriptor):
            raise InputError(f"`moodtide restore` is already running in {folder}.")
        yield
    finally:
        os.close(descriptor)


def _unpack(archive: Archive, draft: Path) -> None:
    if draft.exists():
        shutil.rmtree(draft)
    (draft / STATE).mkdir(mode=0o700, parents=True)
    for name in archive.manifest.folders:
        (draft / name).mkdir(parents=True, exist_ok=True)
    with progress_bars() as progress:
        for name in progress.track(archive.manifest.files, description="Unpacking"):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with (draft / name).open("xb") as file:
                file.writelines(archive.chunks(name))
        for folder, _, names in os.walk(draft):
            for name in (*names, "."):
                sync(Path(folder, name))


def _move_in(manifest: Manifest, draft: Path, folder: Path, undo: ExitStack) -> None:
    """The data goes last and in one step. Until then no other command opens the folder."""
    for name in manifest.files:
        target = folder / name
        if target.is_relative_to(folder / STATE):
            continue
        if target.is_file() and filecmp.cmp(draft / name, target, shallow=False):
            continue
        if os.path.lexists(target) or not target.resolve().is_relative_to(folder):
            raise InputError(
                f"The backup holds {name}, and {folder} has something else in its way. "
                "Move that away, or restore to an empty folder."
            )
        _make_folder(target.parent, undo)
        (draft / name).rename(target)
        undo.callback(target.unlink)
        sync(target.parent)
    (draft / STATE).rename(folder / STATE)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.exists():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)
