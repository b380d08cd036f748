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

        Only the databases and tables that `statement` names are saved, or each change would cost
        them all.
        """
        self._empty_scratch()
        for folder in self._folders_of(statement):
            place = self._place_of(folder)
            (self._scratch / _name_of(place)).touch()
            for file in _definitions_in(folder):
                with suppress(FileNotFoundError):  # the engine clears old ones away by itself
                    os.link(f"{folder}/{file}", f"{self._scratch}/{_name_of(place, file)}")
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
        for folder in [*self._common_folders, *self._data.glob("store/*/*")]:
            place = self._place_of(folder)
            for name in _definitions_in(folder) if (self._saved / _name_of(place)).exists() else ():
                file, saved = folder / name, self._saved / _name_of(place, name)
                if not saved.exists():
                    file.unlink()
                elif not saved.samefile(file):
                    os.link(saved, self._scratch / saved.name)
                    (self._scratch / saved.name).replace(file)
                sync(folder)
        self._forget()

    def _folders_of(self, statement: str) -> set[Path]:
        databases = self._stores_named(self._data / "metadata", statement)
        tables = [table for one in databases for table in self._stores_named(one, statement)]
        return {*self._common_folders, *databases, *tables}

    def _stores_named(self, folder: Path, statement: str) -> list[Path]:
        """The folders of those databases or tables defined here whose names are in `statement`."""
        names = (n for n in _definitions_in(folder) if unquote(n.removesuffix(".sql")) in statement)
        found = filter(None, (_UUID.search((folder / name).read_bytes()) for name in names))
        uuids = (match[1].decode() for match in found)
        return [
            store for uuid in uuids if (store := self._data / "store" / uuid[:3] / uuid).is_dir()
        ]

    def _place_of(self, folder: Path) -> str:
        return str(folder.relative_to(self._data))

    def _empty_scratch(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(parents=True)

    def _forget(self) -> None:
        self._saved.replace(self._scratch)
        sync(self._data)
        shutil.rmtree(self._scratch)


def _name_of(*path: str) -> str:
    return sha256(os.fsencode("/".join(path))).hexdigest()


def _definitions_in(folder: Path) -> list[str]:
    try:
        return list(filter(_DEFINITION.fullmatch, os.listdir(folder)))  # noqa: PTH208
    except FileNotFoundError:
        return []
