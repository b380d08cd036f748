"""Crawls the practice site into a project folder of its own, apart from any of the user's."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from moodtide.demo.settings import demo_settings
from moodtide.demo.site import practice_site
from moodtide.project import ProjectFolder, keep_to_local_services
from moodtide.queries.results import Results
from moodtide.runtime.local.services import service_pid
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import role
from moodtide.runtime.standalone import Roles
from moodtide.terminal import progress_bars, say
from schemas.errors import InputError
from schemas.settings.loading import FILE_NAME
from schemas.settings.project import Settings

NAME = "moodtide-demo"
NODE_CONCURRENCIES = (1, 8)


def run_demo(parent: Path, then: Callable[[Roles, Results], None]) -> None:
    """Crawls the site once, and keeps the site and the roles up while `then` runs."""
    with (
        role("demo", quiet=True) as stop,
        practice_site(int(time.time())) as base_url,
        _fresh_project(parent, base_url) as project,
    ):
        say(f"Crawling the practice site at {base_url}. Its posts, brand and news are invented.")
        with Pipeline.open(project, stop) as pipeline, Supervisor(project.folder) as supervisor:
            generation = pipeline.ready()
            roles = Roles(pipeline, supervisor)
            roles.start(NODE_CONCURRENCIES)
            with progress_bars() as progress:
                roles.catch_up(progress, quiet=True)
            then(roles, Results(project, pipeline.catalogue, generation))


@contextmanager
def _fresh_project(parent: Path, base_url: str) -> Iterator[ProjectFolder]:
    """Removes the last demo's data, and nothing that the demo did not make."""
    folder = parent / NAME
    settings = demo_settings(base_url)
    _check_is_ours(folder, first_line=settings.partition("\n")[0])
    keep_to_local_services()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make {folder}: {error.strerror}. -C DIR picks a place."
        ) from error
    project = ProjectFolder(folder.resolve(), Settings())
    with alone(project, "demo"):
        (folder / FILE_NAME).write_text(settings, encoding="utf-8")
        _wait_until_unused(project)
        for path in project.state_folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            elif path.suffix != ".lock":
                path.unlink()
        yield ProjectFolder.open(folder)


def _check_is_ours(folder: Path, first_line: str) -> None:
    settings = folder / FILE_NAME
    if settings.exists():
        ours = settings.read_bytes().startswith(first_line.encode())
    else:
        ours = not any((folder / ".moodtide").glob("*/"))
    if not ours:
        raise InputError(f"{folder} is not the demo's, and is left alone. -C DIR picks a place.")


def _wait_until_unused(project: ProjectFolder) -> None:
    """The services of a demo that was just killed take a moment to go."""
    for _ in range(100):
        if not any(service_pid(project, name) for name in ("kafka", "clickhouse")):
            return
        time.sleep(0.1)
    raise InputError(f"Another command is using {project.folder}. Stop it first.")
