"""The archive's format: a ZIP file whose first member is a manifest of all the others.

It is not compressed, because Kafka's and ClickHouse's files already are.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

import msgspec

from schemas.errors import InputError

FORMAT = 1
MANIFEST = "moodtide-backup.json"
CHUNK_BYTES = 1 << 20
_MAX_MANIFEST_BYTES = 1 << 28
_NAME_AT = 30  # in a ZIP file, the place of the first member's name
# What zipfile raises for one wrong byte or another. A RuntimeError claims that it is encrypted.
_DAMAGE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)


class _Versioned(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT


class Manifest(_Versioned, frozen=True, kw_only=True):
    """Paths are relative to the project folder."""

    release: str
    made_at: int
    files: dict[str, int]  # with their sizes
    folders: list[str]  # the servers', since some are empty
    secrets: list[str]  # the files that the settings name and the archive leaves out


@dataclass(frozen=True)
class Member:
    """A stretch of an open file."""

    name: str
    file: BinaryIO
    start: int
    size: int

    def chunks(self) -> Iterator[bytes]:
        self.file.seek(self.start)
        left = self.size
        while left:
            if not (chunk := self.file.read(min(left, CHUNK_BYTES))):
                raise InputError(f"{self.name} shrank while it was read. Run this again.")
            left -= len(chunk)
            yield chunk


def write_archive(path: Path, manifest: Manifest, members: Iterable[Member]) -> None:
    with ZipFile(path, "w") as archive:
        archive.writestr(ZipInfo(MANIFEST), msgspec.json.encode(manifest))
        for member in members:
            info = ZipInfo(member.name)
            info.file_size = member.size  # from which zipfile knows whether it needs ZIP64
            with archive.open(info, "w") as output:
                for chunk in member.chunks():
                    output.write(chunk)


def is_backup(path: Path) -> bool:
    """Judges by its first bytes, so a damaged one is a backup too."""
    with path.open("rb") as file:
        start = file.read(_NAME_AT + len(MANIFEST))
    return start.startswith(b"PK") and start[_NAME_AT:] == MANIFEST.encode()


class Archive:
    """Whatever is wrong with it raises `InputError`."""

    def __init__(self, path: Path, contents: ZipFile) -> None:
        self._path, self._contents = path, contents
        with _reading(path):
            with contents.open(MANIFEST) as file:
                raw = file.read(_MAX_MANIFEST_BYTES)
            if (found := msgspec.json.decode(raw, type=_Versioned).format) != FORMAT:
                raise InputError(
                    f"{path} is a backup of format {found}, and this release reads format "
                    f"{FORMAT}. Install the release that made it, or a later one."
                )
            self.manifest = msgspec.json.decode(raw, type=Manifest)
            listed = {info.filename: info.file_size for info in contents.infolist()[1:]}
            if listed != self.manifest.files:
                raise ValueError("its members are not those of its manifest")
            _check_names([*self.manifest.files, *self.manifest.folders])

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator["Archive"]:
        try:
            if not is_backup(path):
                raise InputError(f"{path} is not an archive that `moodtide backup` wrote.")
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        with _reading(path):
            contents = ZipFile(path)
        with contents:
            yield cls(path, contents)

    def chunks(self, name: str) -> Iterator[bytes]:
        """The member's checksum is checked at its end."""
        with _reading(self._path), self._contents.open(name) as file:
            size = 0
            while chunk := file.read(CHUNK_BYTES):
                size += len(chunk)
                yield chunk
            if size != self.manifest.files[name]:
                raise ValueError(f"{name} has the wrong size")


def _check_names(names: Sequence[str]) -> None:
    for name in names:
        if "\0" in name or {"", ".", ".."}.intersection(name.split("/")):
            raise ValueError(f"{name!r} is not a path inside a project")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged or cut short ({error}). Use another copy.") from error
