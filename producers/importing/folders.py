"""The files under a folder that may hold rows."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from producers.importing.inputs import SQLITE, Input
from schemas.errors import InputError

REJECTED_SUFFIX = ".rejected.csv"

_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls")
_DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
# Besides hidden files: the lock of an open workbook, and what a Mac adds to a zip file.
_UNSEEN = (".", "~$", "__MACOSX")


def files_under(folder: Path) -> tuple[list[Path], Counter[str]]:
    """Returns the data files by name, and counts the skipped ones by kind, such as `.jpg`."""
    found = []
    skipped: Counter[str] = Counter()
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        unseen = {name for name in (*folders, *names) if name.startswith(_UNSEEN)}
        links = {name for name in folders if Path(parent, name).is_symlink()} - unseen
        skipped.update({"hidden": len(unseen), "linked folder": len(links)})
        folders[:] = set(folders) - unseen
        for path in (Path(parent, name) for name in names if name not in unseen):
            name = path.name.lower().removesuffix(".gz")
            if name.endswith(REJECTED_SUFFIX):
                skipped[REJECTED_SUFFIX] += 1
            elif _holds_data(name, path):
                found.append(path)
            else:
                skipped[path.suffix.lower() or "without an extension"] += 1
    return sorted(found), +skipped


def _holds_data(name: str, path: Path) -> bool:
    if name.endswith(_DATABASE_SUFFIXES) and path.is_file():
        with suppress(InputError):
            return Input(path).start() == SQLITE  # as Windows's `Thumbs.db` does not
    return name.endswith(_DATA_SUFFIXES) and path.is_file()


def _refuse(error: OSError) -> NoReturn:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
