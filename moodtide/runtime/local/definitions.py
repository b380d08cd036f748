"""Undoes a change to the local ClickHouse's definitions that did not reach the disk whole.

chDB puts a definition that a full disk has cut in the place of the good one, and then cannot start.
It never edits such a file in place, so a hard link keeps the old one, and needs no room.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from moodtide.atomic_write import sync

# Of databases, of their tables and views, of those that were replaced, and of mutations.
_DEFINITION = re.compile(r".*\.sql|mutation_.*\.txt")
_UUID = re.compile(rb"UUID '([-0-9a-f]{36})'")  # which names the folder of a database or a table


class Definitions:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._saved = data / "definitions.saved"  # there only during a change, and always whole
        self._scratch = data / "definitions.scratch"
        self._common_folders = data / "metadata", data / "metadata_dropped"

    @contextmanager
    def changing(self, statement: str) -> Iterator[None]:
        """If the process ends inside, `undo_unfinished` takes the change back. One at a time.

        Only the databases that `statement` names are saved, or each change would cost them all.
        """
        self._empty_scratch()
        for folder in self._folders_of(statement):
            (self._scratch / self._name_of(folder)).touch()
            for file in _definitions_in(folder):
                with suppress(FileNotFoundError):  # the engine clears old ones away by itself
                    os.link(file, self._scratch / self._name_of(file))
        sync(self._scratch)
        self._scratch.rename(self._saved)
        try:
            yield
        finally:
            self._forget()

    def undo_unfinished(self) -> None:
        """Call it before the engine starts. It can be cut off and run again."""
        if not self._saved.is_dir():
            return
        self._empty_scratch()
        folders = [*self._common_folders, *self._data.glob("store/*/*")]
        covered = (folder for folder in folders if (self._saved / self._name_of(folder)).exists())
        for file in (file for folder in covered for file in _definitions_in(folder)):
            saved = self._saved / self._name_of(file)
            if not saved.exists():
                file.unlink()
            elif not saved.samefile(file):
                os.link(saved, self._scratch / saved.name)
                (self._scratch / saved.name).replace(file)
            sync(file.parent)
        self._forget()

    def _folders_of(self, statement: str) -> set[Path]:
        every = _definitions_in(self._data / "metadata")
        databases = self._stores_of([file for file in every if unquote(file.stem) in statement])
        tables = self._stores_of([file for one in databases for file in _definitions_in(one)])
        return {*self._common_folders, *databases, *tables}

    def _stores_of(self, definitions: list[Path]) -> list[Path]:
        found = filter(None, (_UUID.search(file.read_bytes()) for file in definitions))
        uuids = (match[1].decode() for match in found)
        return [
            folder for uuid in uuids if (folder := self._data / "store" / uuid[:3] / uuid).is_dir()
        ]

    def _name_of(self, file: Path) -> str:
        return sha256(bytes(file.relative_to(self._data))).hexdigest()

    def _empty_scratch(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(parents=True)

    def _forget(self) -> None:
        self._saved.replace(self._scratch)
        sync(self._data)
        shutil.rmtree(self._scratch)


def _definitions_in(folder: Path) -> list[Path]:
    try:
        return [file for file in folder.iterdir() if _DEFINITION.fullmatch(file.name)]
    except FileNotFoundError:
        return []
