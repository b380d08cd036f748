"""Imports uploads and undoes imports, one at a time, whether or not a page is watching."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from typing import Any, Literal, TypeVar

import msgspec
from msgspec.structs import replace

from moodtide.actions.importing.previewing import Previewer
from moodtide.actions.importing.uploads import Outcome, Upload, Uploads
from moodtide.project import ProjectFolder
from moodtide.runtime.errands import Errand
from moodtide.terminal import Heard, Step
from producers.importing.files import ImportFile
from producers.importing.inputs import Input
from producers.importing.names import label_of, new_run, path_in
from producers.importing.plans import Choices
from producers.importing.preview import Preview
from schemas.errors import InputError, MoodtideError
from schemas.retry import StoppedError

T = TypeVar("T")

SWEEP_SECONDS = 60

log = logging.getLogger(__name__)


class Undoing(msgspec.Struct, frozen=True):
    state: Literal["queued", "undoing", "failed"]
    problem: str = ""


@dataclass(frozen=True)
class _Running:
    subject: str  # an upload's id, or an import's label
    errand: Errand[Any]


class ImportQueue:
    """One for each server. Threads share it."""

    def __init__(self, project: ProjectFolder) -> None:
        self.uploads = Uploads(project)
        self.undoings: dict[str, Undoing] = {}  # by label, until each is done
        self._folder = project.folder
        self._closing, self._starting = Event(), Lock()
        self._previewer = Previewer(self._closing)
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._running: _Running | None = None
        self._thread = Thread(target=self._work, name="imports", daemon=True)
        self._thread.start()

    def preview(self, project: ProjectFolder, id_: str, choices: Choices) -> Preview:
        upload = self.uploads.update(id_, "new", "new")
        copy = self.uploads.copy_of(upload.id)
        return self._previewer.preview(copy, upload.name, choices, project.settings.zone)

    def add_import(self, id_: str, source: str, choices: Choices) -> None:
        upload = self.uploads.update(id_, "new", "queued", problem="")
        self._jobs.put(partial(self._import, upload, source, choices))

    def add_undoing(self, label: str) -> None:
        if (known := self.undoings.get(label)) is None or known.state == "failed":
            self.undoings[label] = Undoing("queued")
            self._jobs.put(partial(self._undo, label))

    def steps(self, subject: str) -> tuple[Step, ...]:
        """Of the work on an upload or an import, while it runs."""
        running = self._running
        return running.errand.heard.steps if running and running.subject == subject else ()

    def label_of(self, upload: Upload) -> str:
        """The one by which its import is undone."""
        return label_of(upload.name, new_run(path_in(self._folder, self._path_of(upload))))

    def stop(self, id_: str) -> None:
        """What an import has sent stays, and can be undone."""
        with self._starting:
            running = self._running
        if running and running.subject == id_:
            running.errand.stop()

    def remove(self, id_: str) -> None:
        if (upload := self.uploads.find(id_)).state == "importing":
            raise InputError("That file is being imported. Stop the import first.")
        self.uploads.discard(upload.id)

    def close(self) -> None:
        with self._starting:
            self._closing.set()
            running = self._running
        if running:
            running.errand.stop()
        self._jobs.put(lambda: None)
        self._thread.join()
        self._previewer.close()
        self.uploads.close()

    def _work(self) -> None:
        while not self._closing.is_set():
            try:
                self._next_job()()
            except (StoppedError, InputError):
                pass  # the server is ending, or the upload has been removed
            except Exception:
                log.exception("A bug in the page's imports")  # which need not end a crawl

    def _next_job(self) -> Callable[[], None]:
        with suppress(Empty):
            return self._jobs.get(timeout=SWEEP_SECONDS)
        return self._sweep

    def _sweep(self) -> None:
        if not any(one.state == "new" for one in self.uploads.all()):
            self._previewer.close()

    def _import(self, upload: Upload, source: str, choices: Choices) -> None:
        copy, path = self.uploads.copy_of(upload.id), self._path_of(upload)
        end = partial(self.uploads.update, upload.id, "importing")
        self.uploads.update(upload.id, "queued", "importing")
        try:
            action = partial(_import_copy, self._folder, copy, path, source, choices)
            (outcome, damage), heard = self._run(upload.id, action)
        except StoppedError:
            end("stopped")
        except (MoodtideError, OSError) as error:
            end("new", problem=str(error))  # it can be tried again
        else:
            warnings = [line.text for line in heard.lines if line.is_warning]
            end("done", outcome=replace(outcome, warnings=warnings), problem=damage)

    def _undo(self, label: str) -> None:
        self.undoings[label] = Undoing("undoing")
        try:
            self._run(label, partial(_undo_import, self._folder, label))
        except (MoodtideError, OSError) as error:
            self.undoings[label] = Undoing("failed", str(error))
            return
        for upload in self.uploads.all():
            if upload.state in ("done", "stopped") and self.label_of(upload) == label:
                self.uploads.discard(upload.id)
        del self.undoings[label]

    def _run(self, subject: str, action: Callable[[], T]) -> tuple[T, Heard]:
        with self._starting:
            if self._closing.is_set():
                raise StoppedError
            errand = Errand(action)
            self._running = _Running(subject, errand)
        try:
            return errand.wait(), errand.heard
        except MoodtideError:
            if errand.is_stopped:
                raise StoppedError from None
            raise
        finally:
            self._running = None

    def _path_of(self, upload: Upload) -> Path:
        """Where the log takes it to be, so that two uploads of one name are undone apart."""
        return self._folder / "uploads" / upload.id / upload.name


def _import_copy(
    folder: Path, copy: Path, path: Path, source: str, choices: Choices
) -> tuple[Outcome, str]:
    """Also says why the rest of the file was not read, if it was not."""
    from moodtide.actions.importing.storing import import_files  # which only the child needs

    file = ImportFile(path, source, folder, choices, Input(copy, path.name, copy.parent))
    (tally,) = import_files(ProjectFolder.open(folder), [file], None, copy.parent).tallies
    outcome = Outcome(
        read=tally.read,
        stored=tally.stored,
        repeated=tally.repeated,
        reasons=tally.reasons.commonest_first(),
        has_list=bool(tally.listing.path),
    )
    return outcome, str(tally.error or tally.listing.problem)


def _undo_import(folder: Path, label: str) -> None:
    from moodtide.actions.importing.undoing import undo_listed

    undo_listed(ProjectFolder.open(folder), label)
