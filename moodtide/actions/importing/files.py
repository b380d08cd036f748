"""The parts of an import that need no service: opening its files, and the dry run."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import mkdtemp
from zoneinfo import ZoneInfo

from moodtide.actions.importing.tally import Tally
from moodtide.project import ProjectFolder
from moodtide.terminal import say, warn
from producers.importing.files import ImportFile
from producers.importing.folders import files_under
from producers.importing.inputs import NoDataError
from producers.importing.names import STANDARD_INPUT, path_in
from producers.importing.plans import Choices
from producers.sources.rows.guarded import GuardedParser
from schemas.errors import InputError
from schemas.messages.documents import Document


def open_files(
    path: Path, source: str | None, project: ProjectFolder, choices: Choices
) -> list[ImportFile]:
    """Opens one file, or every data file under a folder."""
    if path == STANDARD_INPUT or not path.is_dir():
        return [ImportFile(path, source, project.folder, choices)]
    paths, others = files_under(path)
    if others:
        kinds = ", ".join(f"{number:,} {kind}" for kind, number in others.most_common())
        say(f"{path}: skipped as no data: {kinds}.")
    files = []
    for inner in paths:
        try:
            files.append(ImportFile(inner, source, project.folder, choices))
        except NoDataError as error:
            warn(f"Skipped: {error}")
    if not files:
        raise InputError(f"{path} holds no CSV, TSV, Excel, JSON or SQLite file of posts.")
    return files


def dry_run_files(
    files: Sequence[ImportFile], zone: ZoneInfo, show: Callable[[list[Document]], None]
) -> list[Tally]:
    """Lists the rejected rows in a temporary folder, so that the project stays as it is."""
    rejected_folder = Path(mkdtemp(prefix="moodtide-rejected-"))
    tallies = [Tally(file, rejected_folder, zone) for file in files]
    try:
        preview(tallies, show)
    finally:
        with suppress(OSError):  # it holds a list
            rejected_folder.rmdir()
    return tallies


def preview(tallies: Sequence[Tally], show: Callable[[list[Document]], None]) -> None:
    """Counts as if the files went into an empty project, and shows each document's first copy."""
    # With no name, SQLite keeps a temporary file, so that the ids take no memory.
    with closing(sqlite3.connect("")) as seen, closing(GuardedParser()) as parser:
        seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY) WITHOUT ROWID")
        note = "INSERT OR IGNORE INTO ids VALUES (?)"
        for tally in tallies:
            with closing(tally.listing), tally.reading():
                for _, documents in tally.pages(parser):
                    new = [one for one in documents if seen.execute(note, [one.id]).rowcount]
                    tally.stored += len(new)
                    show(new)


def check_usable(
    project: ProjectFolder, paths: Sequence[Path], tallies: Sequence[Tally], dry_run: bool
) -> None:
    """Raises `InputError` if a file was damaged, or gave no document."""
    named = {path_in(project.folder, path) for path in paths}
    for tally in tallies:
        if tally.error:
            kept = " The rows before that are stored; mend it and import it again."
            raise InputError(f"{tally.error}{'' if dry_run else kept}")
        # A collector leaves a bare header in its folder for each search that found nothing.
        if not tally.accepted and (tally.read or tally.file.path in named):
            raise InputError(f"{tally.file.label} has no row that can be imported.")
    if not any(tally.accepted for tally in tallies):
        raise InputError("No file has a row that can be imported.")
