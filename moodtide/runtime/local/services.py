"""Gives a command the addresses of Kafka and ClickHouse, starting local ones where none are set."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec.structs import replace

from moodtide.project import ProjectFolder
from moodtide.runtime.local import jars
from moodtide.runtime.local.home import HOST, USERNAME, Home, Status, is_held, locked, try_lock
from moodtide.runtime.local.java import find_java
from moodtide.runtime.local.lease import POLL_SECONDS, TITLES, Lease
from schemas.errors import ServiceError
from schemas.settings.fields import Secret
from schemas.settings.project import ClickHouseSettings, KafkaSettings, Settings

PAUSE_SECONDS = 60  # far longer than a server takes to stop


@contextmanager
def connected(
    project: ProjectFolder,
    *,
    kafka: bool = False,
    clickhouse: bool = False,
    meanwhile: Callable[[ClickHouseSettings], None] | None = None,
) -> Iterator[Settings]:
    """Yields the project's settings, with an address for each service asked for.

    A local service is shared by all who ask for it, in any process, and stops after the last.
    The local ClickHouse is up long before the local Kafka, and `meanwhile` may use that time.
    """
    settings = project.settings
    with starting(project, kafka=kafka, clickhouse=clickhouse) as leases:
        if "clickhouse" in leases:
            local = _local_clickhouse(settings.clickhouse, leases["clickhouse"].wait())
            settings = replace(settings, clickhouse=local)
            if meanwhile and "kafka" in leases and not service_pid(project, "kafka"):
                meanwhile(local)
        if "kafka" in leases:
            settings = replace(settings, kafka=_local_kafka(settings.kafka, leases["kafka"].wait()))
        yield settings


@contextmanager
def starting(
    project: ProjectFolder, *, kafka: bool = False, clickhouse: bool = False
) -> Iterator[dict[str, Lease]]:
    """Starts the local services that are asked for, and does not wait for them."""
    settings = project.settings
    leases: dict[str, Lease] = {}
    with ExitStack() as stack:
        if clickhouse and not settings.clickhouse.url:
            leases["clickhouse"] = _lease(project, "clickhouse", stack)
        if kafka and not settings.kafka.servers:
            if not jars.are_cached():
                find_java()  # so that a missing Java is reported before the download
                jars.download(settings.local.maven_mirror)
            leases["kafka"] = _lease(project, "kafka", stack)
        for lease in leases.values():
            stack.callback(lease.release)  # so that they stop side by side, as they start
        yield leases


@contextmanager
def paused(project: ProjectFolder) -> Iterator[list[Path]]:
    """Yields the local services' data folders, which stand still meanwhile.

    A server that runs is frozen, and one that does not cannot start.
    """
    homes = {name: Home(project.state_folder / name) for name in TITLES}
    with ExitStack() as stack:
        for home in homes.values():
            home.folder.mkdir(mode=0o700, exist_ok=True)
            stack.enter_context(locked(stack.enter_context(home.open_lock("pause"))))
        deadline = time.monotonic() + PAUSE_SECONDS
        for name, home in homes.items():
            server = stack.enter_context(home.open_lock("server"))
            while not try_lock(server):
                if time.monotonic() > deadline:
                    raise ServiceError(
                        f"The local {TITLES[name]} did not pause. Stop the commands that run in "
                        f"{project.folder}, and try again."
                    )
                time.sleep(POLL_SECONDS)
        yield [home.folder / "data" for home in homes.values()]


def service_pid(project: ProjectFolder, name: str) -> int | None:
    """The process id of the local "kafka" or "clickhouse" server, while it is up."""
    home = Home(project.state_folder / name)
    if not home.folder.is_dir():
        return None
    with home.open_lock("door") as door, home.open_lock("keeper") as keeper, locked(door):
        return home.read_status().pid if is_held(keeper) else None


def service_error(project: ProjectFolder, name: str) -> str:
    """Why the keeper of the local "kafka" or "clickhouse" server has given up, if it has."""
    return Home(project.state_folder / name).read_status().error


def _lease(project: ProjectFolder, name: str, stack: ExitStack) -> Lease:
    home = Home(project.state_folder / name)
    try:
        project.state_folder.mkdir(mode=0o700, exist_ok=True)
        ignore = project.state_folder / ".gitignore"
        if not ignore.exists() or not ignore.stat().st_size:
            ignore.write_text("*\n")
        home.folder.mkdir(mode=0o700, exist_ok=True)
        return stack.enter_context(Lease(name, home))
    except OSError as error:
        raise ServiceError(
            f"The local services cannot keep their files in {project.state_folder}: {error}"
        ) from error


def _local_kafka(wanted: KafkaSettings, status: Status) -> KafkaSettings:
    return replace(
        wanted,
        servers=f"{HOST}:{status.ports[0]}",
        security_protocol="SASL_PLAINTEXT",
        sasl_mechanism="PLAIN",
        username=USERNAME,
        password=Secret(status.password),
        password_file="",
        ca_file="",
        replication=1,  # one node can hold only one copy
    )


def _local_clickhouse(wanted: ClickHouseSettings, status: Status) -> ClickHouseSettings:
    return replace(
        wanted,
        url=f"http://{HOST}:{status.ports[0]}",
        username=USERNAME,
        password=Secret(status.password),
        password_file="",
        ca_file="",
    )
