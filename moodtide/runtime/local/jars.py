"""Kafka's jars: pinned in `kafka_jars.txt`, and fetched once into the user's cache."""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from moodtide.runtime.local.home import locked, try_lock
from schemas.errors import ServiceError

PARALLEL_DOWNLOADS = 4
TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Jar:
    group: str
    name: str
    version: str
    size: int
    sha256: str

    @property
    def path(self) -> Path:
        return cache_folder() / f"{self.name}-{self.version}.jar"

    def is_cached(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size == self.size


def cache_folder() -> Path:
    return user_cache_path("moodtide") / "kafka"


def pinned() -> list[Jar]:
    jars = []
    for line in Path(__file__).with_name("kafka_jars.txt").read_text("ascii").splitlines():
        if not line.startswith("#"):
            coordinates, size, sha256 = line.split()
            group, name, version = coordinates.split(":")
            jars.append(Jar(group, name, version, int(size), sha256))
    return jars


def are_cached() -> bool:
    return all(jar.is_cached() for jar in pinned())


def download(mirror: str) -> None:
    """Fetches the jars that are missing. A second process waits for the first."""
    from moodtide.terminal import messages

    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "download.lock").open("ab") as lock:
            if not try_lock(lock):
                messages.print("Waiting for another command to finish downloading Kafka")
            with locked(lock):
                if missing := [jar for jar in pinned() if not jar.is_cached()]:
                    messages.print(f"Downloading Kafka, once, into {folder}")
                    _download_all(missing, mirror, folder / "partial")
    except OSError as error:
        raise ServiceError(f"Kafka cannot be saved in {folder}: {error}") from error


def _download_all(jars: list[Jar], mirror: str, scratch: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor

    from rich.progress import BarColumn, DownloadColumn, Progress

    from moodtide.terminal import messages

    # jgo writes in place, and would take what an interrupted download left for a whole file.
    shutil.rmtree(scratch, ignore_errors=True)
    with (
        Progress(BarColumn(), DownloadColumn(), console=messages) as progress,
        ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool,
    ):
        bar = progress.add_task("Kafka", total=sum(jar.size for jar in jars))
        advance = partial(progress.advance, bar)
        list(pool.map(lambda jar: _fetch(jar, mirror, scratch, advance), jars))
    shutil.rmtree(scratch)


def _fetch(jar: Jar, mirror: str, scratch: Path, advance: Callable[[int], None]) -> None:
    from jgo.maven import MavenContext, PythonResolver

    maven = MavenContext(
        resolver=PythonResolver(progress_callback=lambda _name, _size: nullcontext(advance)),
        repo_cache=scratch,
        local_repos=[],
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
        timeout=TIMEOUT_SECONDS,
    )
    source = "local.maven_mirror" if mirror else "Maven Central"
    advice = "Try again, or set local.maven_mirror to a Maven repository that you can reach."
    try:
        fetched = maven.project(jar.group, jar.name).at_version(jar.version).artifact().resolve()
    except (OSError, RuntimeError) as error:
        # The error's own text holds the address, and a mirror's may hold a password.
        cause = "missing or refused" if isinstance(error, RuntimeError) else type(error).__name__
        raise ServiceError(
            f"{jar.path.name} could not be fetched from {source} ({cause}). {advice}"
        ) from None
    if hashlib.sha256(fetched.read_bytes()).hexdigest() != jar.sha256:
        raise ServiceError(f"{jar.path.name} from {source} has the wrong checksum. {advice}")
    fetched.replace(jar.path)
