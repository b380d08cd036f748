"""The files that the page has been sent. Each has a folder, with a record of what became of it.

A copy holds unused columns and erased rows, so it lasts only while its server has a use for it.
That server locks the folder. So whoever finds one unlocked knows that its work was cut off.
"""

import gzip
import os
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Literal

import msgspec
from msgspec.structs import replace

from moodtide.actions.upload_folders import uploads_folder
from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import try_lock, write_private
from moodtide.terminal import one_line
from producers.importing.folders import REJECTED_SUFFIX
from producers.importing.inputs import most_unpacked
from producers.importing.reasons import Reason
from producers.sources.values import storable
from schemas.errors import InputError

MEGABYTE = 1024 * 1024
MOST_WAITING = 20
UNATTENDED_SECONDS = 3600
OUTCOME_SECONDS = 7 * 86_400
SPARE_BYTES = 200 * MEGABYTE  # which an upload leaves to the services
GONE = "That upload is no longer here. Add the file again."

_LONGEST_NAME = 100
_LONGEST_NAME_BYTES = 240
_COPY, _RECORD = "copy", "record.json"

State = Literal["new", "queued", "importing", "done", "stopped"]


class Outcome(msgspec.Struct, frozen=True, kw_only=True):
    read: int
    stored: int
    repeated: int
    reasons: list[Reason]
    has_list: bool  # of the rejected rows
    warnings: list[str] = []


class Upload(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    name: str
    size: int
    received_at: float
    used_at: float
    state: State = "new"
    problem: str = ""  # why its import failed, or ended early
    outcome: Outcome | None = None


class Uploads:
    """Threads share it."""

    def __init__(self, project: ProjectFolder) -> None:
        self._root = uploads_folder(project)
        self._locks: dict[str, int] = {}  # the descriptor of each folder whose copy is ours
        self._turn = RLock()

    @contextmanager
    def receiving(self, name: str, size: int) -> Iterator[tuple[str, Path]]:
        """Yields an id, and the file to fill. Nothing stays unless the block ends well."""
        id_ = secrets.token_hex(8)
        try:
            with _explaining():
                self._begin(id_, size)
                yield id_, self.copy_of(id_)
                now, size = time.time(), self.copy_of(id_).stat().st_size
                self._write(
                    Upload(id=id_, name=safe_name(name), size=size, received_at=now, used_at=now)
                )
        except BaseException:
            self.discard(id_)
            raise

    def copy_of(self, id_: str) -> Path:
        return self._root / id_ / _COPY

    def rejected_rows(self, upload: Upload) -> Path:
        if not (path := next((self._root / upload.id).glob(f"*{REJECTED_SUFFIX}"), None)):
            raise InputError(GONE)
        return path

    def all(self) -> list[Upload]:
        """Oldest first, and without another server's. Clears away whatever is no longer needed."""
        with self._turn:
            folders = [folder.name for folder in self._root.glob("*")]
            for id_ in self._locks.keys() - set(folders):  # an erasure has taken it
                self._release(id_)
            found = filter(None, map(self._swept, folders))
            return sorted(found, key=lambda one: one.received_at)

    def find(self, id_: str) -> Upload:
        """The id is only compared, and never becomes a path."""
        if not (found := next((one for one in self.all() if one.id == id_), None)):
            raise InputError(GONE)
        return found

    def update(self, id_: str, was: State, state: State, **changes: object) -> Upload:
        """Moves it on, unless somebody else has. The copy goes when its import has ended."""
        with self._turn, _explaining():
            if (upload := self.find(id_)).state != was:
                raise InputError("That file has been dealt with meanwhile.")
            if state in ("done", "stopped"):
                self._release(id_)
            return self._write(replace(upload, state=state, used_at=time.time(), **changes))

    def discard(self, id_: str) -> None:
        with self._turn:
            shutil.rmtree(self._root / id_, ignore_errors=True)
            self._release(id_)

    def close(self) -> None:
        with self._turn:
            for id_ in list(self._locks):
                self._release(id_)
            self.all()

    def _begin(self, id_: str, size: int) -> None:
        with self._turn:
            self.all()
            if len(self._locks) >= MOST_WAITING:
                raise InputError(f"{MOST_WAITING} files are waiting. Import or remove some first.")
            for folder in (self._root.parent, self._root, self._root / id_):
                folder.mkdir(mode=0o700, exist_ok=True)
            self._locks[id_] = os.open(self._root / id_, os.O_RDONLY)
            try_lock(self._locks[id_])
        if shutil.disk_usage(self._root).free < size + SPARE_BYTES:
            raise InputError(
                "The disk has too little room for this file. Free some, and try again."
            )
        self.copy_of(id_).touch(0o600)

    def _release(self, id_: str) -> None:
        if (lock := self._locks.pop(id_, None)) is not None:
            self._remove_copies(id_)
            os.close(lock)

    def _remove_copies(self, id_: str) -> None:
        """A reader that was killed leaves what it had unpacked beside the upload."""
        for path in (self._root / id_).glob("*"):
            if path.name != _RECORD and not path.name.endswith(REJECTED_SUFFIX):
                path.unlink(missing_ok=True)

    def _swept(self, id_: str) -> Upload | None:
        upload = self._read(id_)
        age = time.time() - upload.used_at if upload else 0
        if id_ in self._locks:
            if not (upload and upload.state == "new" and age > UNATTENDED_SECONDS):
                return upload
        elif _is_locked(self._root / id_):
            return None
        elif upload and upload.state != "new" and age < OUTCOME_SECONDS:
            self._remove_copies(id_)
            return upload if upload.state == "done" else replace(upload, state="stopped")
        self.discard(id_)
        return None

    def _read(self, id_: str) -> Upload | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((self._root / id_ / _RECORD).read_bytes(), type=Upload)
        return None

    def _write(self, upload: Upload) -> Upload:
        write_private(self._root / upload.id / _RECORD, msgspec.json.encode(upload).decode())
        return upload


def safe_name(sent: str) -> str:
    """A file's name, with no folder and nothing that steers a line. A long one keeps its end."""
    name = one_line(storable(sent)).replace("\\", "/").rpartition("/")[2].strip(" .")
    name = name[-_LONGEST_NAME:].encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore")
    return name.strip(" .") or "upload"


def check_is_no_bomb(copy: Path) -> None:
    """The importer measures a workbook itself, but would read a gzipped file without end."""
    most = most_unpacked(copy.stat().st_size)
    # It is not gzipped, or the preview will tell of the damage.
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(copy) as unpacked:
        if unpacked.seek(most + 1) > most:
            raise InputError(
                f"The file unpacks to more than {most // MEGABYTE:,} MB, the most for its size. "
                "Unpack it, and add it in parts."
            )


def _is_locked(folder: Path) -> bool:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError:
        return True  # it has just gone, or is another user's
    try:
        return not try_lock(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The upload cannot be kept: {error.strerror or error}.") from error
