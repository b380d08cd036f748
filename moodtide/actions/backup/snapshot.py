"""The files in `.moodtide/` as they were at one instant, however long reading them takes.

It holds only open files, so a backup that is killed leaves no copy of anything behind.
"""

import os
import resource
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from moodtide.actions.backup.archive import Member
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import paused
from schemas.errors import InputError

MAX_OPEN_FILES = 10_240  # the most that macOS grants
HELD_FROM_BYTES = 1 << 20
# Kafka's indexes, which it changes in place and can build again, and expired pages.
_LEFT_OUT = (".index", ".timeindex", ".deleted")
_SQLITE_TRIES = 100


class Snapshot:
    def __init__(self, project: ProjectFolder, spool: BinaryIO, files: ExitStack) -> None:
        self._project, self._spool, self._files = project, spool, files
        self.members: list[Member] = []
        self.folders: list[str] = []

    @classmethod
    @contextmanager
    def take(cls, project: ProjectFolder) -> Iterator["Snapshot"]:
        """A crawl or an import goes on, and sees its services stand still for a moment."""
        project.state_folder.mkdir(mode=0o700, exist_ok=True)
        with TemporaryFile(dir=project.state_folder) as spool, ExitStack() as files:
            snapshot = cls(project, spool, files)
            with paused(project) as data_folders:
                snapshot._add_servers(data_folders)
                # The frontier must not know of a page that this log lacks.
                for database in sorted(project.state_folder.glob("*.sqlite")):
                    snapshot._add_sqlite(database)
                if project.backlog_mark.exists():
                    snapshot.members.append(
                        Member(snapshot._name(project.backlog_mark), spool, 0, 0)
                    )
            for sheet in sorted(project.audits_folder.glob("*.csv")):
                snapshot._add_copy(snapshot._name(sheet), sheet)
            yield snapshot

    def _add_servers(self, data_folders: list[Path]) -> None:
        """The servers only ever append to a large file or delete it, so it need only be held open.

        ClickHouse's links are left out. It makes them again.
        """
        sizes = {}
        for data in filter(Path.exists, data_folders):
            for folder, _, names in os.walk(data, onerror=_raise):
                self.folders.append(self._name(Path(folder)))
                for path in (Path(folder, name) for name in sorted(names)):
                    if path.suffix not in _LEFT_OUT and path.is_file() and not path.is_symlink():
                        sizes[path] = path.stat().st_size
        largest = set(
            sorted(sizes, key=sizes.__getitem__, reverse=True)[: _allow_open_files() // 2]
        )
        for path, size in sizes.items():
            if path in largest and size >= HELD_FROM_BYTES:
                file = self._files.enter_context(path.open("rb"))
                self.members.append(Member(self._name(path), file, 0, size))
            else:
                self._add_copy(self._name(path), path)

    def _add_sqlite(self, path: Path) -> None:
        """The scheduler locks readers out, so the files are copied as a crash would leave them.

        A journal fits the database if that has not changed in the meantime.
        """
        for _ in range(_SQLITE_TRIES):
            count = len(self.members)
            database = self._add_copy(self._name(path), path)
            for journal in (Path(f"{path}-wal"), Path(f"{path}-journal")):
                with suppress(FileNotFoundError):
                    self._add_copy(self._name(journal), journal)
            with path.open("rb") as file:
                begins_alike = all(file.read(len(chunk)) == chunk for chunk in database.chunks())
                if begins_alike and not file.read(1):
                    return
            del self.members[count:]
        raise InputError(f"{path} keeps changing. Stop the command that uses it, and try again.")

    def _add_copy(self, name: str, path: Path) -> Member:
        start = self._spool.seek(0, os.SEEK_END)
        with path.open("rb") as file:
            shutil.copyfileobj(file, self._spool)
        self.members.append(Member(name, self._spool, start, self._spool.tell() - start))
        return self.members[-1]

    def _name(self, path: Path) -> str:
        return path.relative_to(self._project.folder).as_posix()


def _allow_open_files() -> int:
    """Each large file that cannot be held open is copied while the services wait."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < MAX_OPEN_FILES:
        soft = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        return soft
    return MAX_OPEN_FILES


def _raise(error: OSError) -> None:
    raise error
