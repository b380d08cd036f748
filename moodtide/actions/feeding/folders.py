"""Looks through a folder, and imports what is new in its files."""

import logging
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from moodtide.actions.feeding.intake import Intake
from moodtide.actions.feeding.unsent import UnsentRows, seed_of
from moodtide.terminal import counted
from producers.feeding.memory import Known, Memory
from producers.feeding.snapshots import RewrittenError, Snapshot, snapshot
from producers.feeding.writers import open_for_writing
from producers.importing.csv_table import UNFINISHED
from producers.importing.folders import files_under
from producers.sources.values import storable
from schemas.errors import InputError
from schemas.settings.sources.fed import Folder
from streams.store.feed_reports import FeedReport, Problem

MOST_PROBLEMS = 20
REST_FACTOR = 10  # so that a large file which keeps growing takes a tenth of a core at most
RETRY_SECONDS = 60  # a lock or a disk may clear with no change to the file
REMEMBERED_SECONDS = 7 * 86_400  # a file that has gone may be on a disk that comes back
_CLOCK_SECONDS = 2  # a change within this of the last one may leave the file's time as it is
_EMPTY_BYTES = 8  # a byte order mark, or `[]`
# From here on, a message quotes the file or advises flags.
_QUOTING = re.compile(r", near |\. It has |\. Say which|(?<=no clear encoding): |\. Save it as UTF")

log = logging.getLogger(__name__)


class FolderFeed:
    def __init__(self, folder: Folder, intake: Intake, memory: Memory) -> None:
        self.folder, self._intake, self._memory = folder, intake, memory
        self._root = intake.pipeline.project.folder / os.path.expanduser(folder.path)  # noqa: PTH111
        self._seed = seed_of(folder)
        self._known = {
            self._root / os.fsdecode(name): known
            for name, known in memory.files(folder.name).items()
        }
        self._problem = ""  # with the folder itself

    @property
    def is_incomplete(self) -> bool:
        return bool(self._problem) or any(known.is_unread for known in self._present().values())

    def look(self, *, is_last: bool = False) -> None:
        """The last look lets no file rest, and tries again each one that had a problem."""
        try:
            paths, _ = files_under(self._root)
        except InputError as error:
            if self._problem != str(error):
                log.warning("%s: %s", self.folder.name, error)
            self._problem = storable(str(error))
            return
        self._problem, now = "", time.time()
        found = {}
        for path in paths:
            with suppress(OSError):  # it has just gone
                found[path] = path.stat()
        self._follow_names(found, now)
        written = cache(open_for_writing)
        for path, stat in found.items():
            known, version = self._known[path], self._version(path, stat)
            is_due = known.again_at is not None and (is_last or now >= known.again_at)
            if (is_due or version != known.version) and (is_last or now >= known.rests_until):
                self._read(path, version, written)
            if self._intake.pipeline.stop.is_set():
                return

    def report(self) -> FeedReport:
        files = self._present()
        worst_first = sorted(files, key=lambda path: (not files[path].is_unread, path))
        problems = [Problem("", self._problem)] if self._problem else []
        problems += (
            Problem(self._name(path), files[path].problem)
            for path in worst_first
            if files[path].problem
        )
        return FeedReport(
            source=self.folder.name,
            at=time.time(),
            files=len(files),
            problems=problems[:MOST_PROBLEMS],
            more_problems=len(problems[MOST_PROBLEMS:]),
        )

    def _present(self) -> dict[Path, Known]:
        return {path: one for path, one in self._known.items() if one.missing_since is None}

    def _name(self, path: Path) -> str:
        return storable(path.relative_to(self._root).as_posix())

    def _version(self, path: Path, stat: os.stat_result) -> str:
        stats = [stat]
        with suppress(OSError):  # where SQLite keeps its latest rows
            stats.append(path.with_name(f"{path.name}-wal").stat())
        # A reader may touch that journal's ctime, so only the file's own counts.
        marks = [(one.st_ino, one.st_size, one.st_mtime_ns) for one in stats if one.st_size]
        return f"{self._seed} {stat.st_ctime_ns} {marks}"

    def _follow_names(self, found: dict[Path, os.stat_result], now: float) -> None:
        """A file that has been renamed keeps the record of what was sent of it.

        Its time must match too, since a new file often gets the inode of one just removed.
        """
        earlier = {(one.inode, one.modified_ns): one.number for one in self._present().values()}
        changed, origins = [], {}
        for path, stat in found.items():
            if path not in self._known:
                name = os.fsencode(path.relative_to(self._root))
                self._known[path] = self._memory.add(self.folder.name, name)
            known = self._known[path]
            mark = stat.st_ino, stat.st_mtime_ns
            if (known.inode, known.modified_ns) != mark or known.missing_since or not known.version:
                if known.inode != stat.st_ino and mark in earlier:
                    origins[known.number] = earlier[mark]
                known.ends_rows &= known.inode == stat.st_ino
                (known.inode, known.modified_ns), known.missing_since = mark, None
                changed.append(known)
        self._memory.inherit(origins)
        gone = {path: self._known[path] for path in self._known.keys() - found.keys()}
        for known in gone.values():
            if known.missing_since is None:
                known.missing_since = now
                changed.append(known)
        self._memory.save(changed)
        for path, known in gone.items():
            if now - (known.missing_since or now) > REMEMBERED_SECONDS:
                self._memory.forget(self._known.pop(path))

    def _read(self, path: Path, version: str, written: Callable[[], set[str]]) -> None:
        known, began, began_work = self._known[path], time.time(), time.thread_time()
        changed_at = began
        with suppress(OSError):  # its writer may have gone on while other files were read
            changed_at = path.stat().st_mtime
        settles_at = changed_at + self.folder.settle_seconds
        is_settled = began >= settles_at and os.path.realpath(path) not in written()
        problem, is_unread, is_waiting = "", False, False
        try:
            with snapshot(path, "It", is_settled=is_settled, ends_rows=known.ends_rows) as taken:
                problem, is_waiting = self._send(path, taken)
                known.ends_rows |= taken.ends_row
        except RewrittenError:
            return
        except InputError as error:
            problem, is_unread = f"{_QUOTING.split(str(error))[0].rstrip('.')}.", True
        except OSError as error:
            problem, is_unread = f"It cannot be read: {error.strerror}.", True
        rest = REST_FACTOR * (time.thread_time() - began_work)
        times = [began + _CLOCK_SECONDS] if abs(began - changed_at) < _CLOCK_SECONDS else []
        if is_waiting and not is_settled:  # closing a file does not change it
            times.append(settles_at if began < settles_at else began + RETRY_SECONDS)
        times += [began + max(RETRY_SECONDS, REST_FACTOR * rest)] if is_unread else []
        if problem and problem != known.problem:
            level = logging.WARNING if is_unread else logging.INFO
            log.log(level, "%s: %s: %s", self.folder.name, self._name(path), problem)
        known.version, known.problem, known.is_unread = version, storable(problem), is_unread
        known.again_at, known.rests_until = min(times, default=None), began + rest
        self._memory.save([known])

    def _send(self, path: Path, taken: Snapshot) -> tuple[str, bool]:
        """Returns what there is to say of the file, and whether its end is waited for."""
        problems, is_waiting = [], taken.is_cut
        if taken.content is None or taken.content.size > _EMPTY_BYTES:
            known = self._known[path]
            rows = UnsentRows(path, taken, self.folder, self._intake, self._memory, known)
            rows.send()
            if rows.sent:
                news = counted(rows.sent, "new row")
                log.info("%s: %s has %s.", self.folder.name, self._name(path), news)
            is_waiting |= bool(rows.unreadable.pop(UNFINISHED, 0))
            problems = [
                f"{counted(number, 'row')} rejected, such as {rows.first_unreadable[reason]}: "
                f"{reason}."
                for reason, number in rows.unreadable.most_common()
            ]
        if is_waiting:
            problems.append("Its last row has no end yet, and waits for one.")
        return " ".join(problems), is_waiting
