"""Writes a project's archive, and reads it back before it gives it its name."""

import io
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path

from moodtide.actions.backup.archive import Archive, Manifest, Member, is_backup, write_archive
from moodtide.actions.backup.named_files import NamedFiles, named_files
from moodtide.actions.backup.snapshot import Snapshot
from moodtide.atomic_write import replacing
from moodtide.project import ProjectFolder
from moodtide.runtime.locks import wait_for_end_of
from moodtide.terminal import progress_bars
from schemas.errors import InputError
from schemas.settings.loading import FILE_NAME

_OWN_SERVERS = (
    "`backup` copies only the local services, and this project sets {key}. Stop its roles, and "
    "copy these together with your servers' own tools: Kafka's data with its consumer groups, "
    "the ClickHouse databases {database} and {database}_g*, and the project folder. "
    'See "Back up and restore" in docs/operations.md.'
)


def back_up(project: ProjectFolder, output: Path) -> Manifest:
    _check_is_local(project)
    with ExitStack() as stack:
        with _reading():
            named = named_files(project)
            if named.settings is None and not project.state_folder.exists():
                raise InputError(f"There is no project in {project.folder} to back up.")
            _check_output(project, output)
        draft = stack.enter_context(replacing(output, private=True))
        with _reading():
            members = _open_named(named, stack)
            wait_for_end_of(project, "erase")  # or the archive would keep what is being erased
            snapshot = stack.enter_context(Snapshot.take(project))
        members += snapshot.members
        manifest = Manifest(
            release=version("moodtide"),
            made_at=int(time.time()),
            files={member.name: member.size for member in members},
            folders=snapshot.folders,
            secrets=named.secrets,
        )
        with progress_bars() as progress:
            write_archive(draft, manifest, progress.track(members, description="Writing"))
            with Archive.open(draft) as archive:
                for name in progress.track(manifest.files, description="Checking"):
                    for _ in archive.chunks(name):
                        pass
    return manifest


def _check_is_local(project: ProjectFolder) -> None:
    kafka, clickhouse = project.settings.kafka, project.settings.clickhouse
    if kafka.servers or clickhouse.url:
        key = "kafka.servers" if kafka.servers else "clickhouse.url"
        raise InputError(_OWN_SERVERS.format(key=key, database=clickhouse.database))


def _check_output(project: ProjectFolder, output: Path) -> None:
    if Path(os.path.realpath(output)).is_relative_to(project.state_folder.resolve()):
        raise InputError(f"{output} would be lost with the data. Write it somewhere else.")
    if output.is_file() and output.stat().st_size and not is_backup(output):
        raise InputError(f"{output} exists and is not a backup, so it is left as it is.")


def _open_named(named: NamedFiles, stack: ExitStack) -> list[Member]:
    members = []
    if named.settings is not None:
        members.append(Member(FILE_NAME, io.BytesIO(named.settings), 0, len(named.settings)))
    for name, path in named.files.items():
        file = stack.enter_context(path.open("rb"))
        members.append(Member(name, file, 0, os.fstat(file.fileno()).st_size))
    return members


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        what = error.filename or "the project"
        raise InputError(f"Cannot back up {what}: {error.strerror}.") from error
