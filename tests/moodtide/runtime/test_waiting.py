from types import SimpleNamespace

import pytest
from rich.progress import Progress

from moodtide.project import ProjectFolder
from moodtide.runtime.local import supervisor as supervising
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import MAX_FRUITLESS_DEATHS, Waiter, usual_workers
from schemas.errors import ServiceError
from schemas.settings.loading import load_settings


@pytest.mark.parametrize(
    ("large", "cores", "quick", "workers"),
    [(True, 8, True, 2), (False, 8, True, 1), (True, 1, True, 1), (True, 8, False, 1)],
)
def test_a_second_worker_is_started_only_where_it_pays(monkeypatch, large, cores, quick, workers):
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    assert usual_workers(large, lambda: SimpleNamespace(quick=quick)) == workers


@pytest.fixture
def pipeline(tmp_path, cluster_env):
    with Pipeline.open(ProjectFolder(tmp_path, load_settings(tmp_path, cluster_env))) as pipeline:
        pipeline.retry(pipeline.prepare_for_pages)
        yield pipeline


@pytest.fixture
def wait(pipeline, tmp_path, monkeypatch):
    """Waits for some pages, with a shell script for a worker. No life of it counts as short."""
    monkeypatch.setattr(supervising, "SHORT_LIFE_SECONDS", 0)
    monkeypatch.setattr(supervising, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(supervising, "POLL_SECONDS", 0.03)

    def wait(script):
        monkeypatch.setattr(supervising, "LAUNCHER", ("/bin/sh", "-c", f'cd "$1"; {script}'))
        monkeypatch.setattr(type(pipeline), "log_ends", lambda _: {0: 2 * MAX_FRUITLESS_DEATHS})
        with supervising.Supervisor(tmp_path) as supervisor:
            waiter = Waiter(pipeline, supervisor, may_start=True)
            waiter.start_workers()
            waiter.wait(Progress(disable=True))

    return wait


def test_a_command_gives_up_on_a_worker_that_keeps_dying_however_late(wait):
    with pytest.raises(ServiceError, match="died 10 times without getting any further"):
        wait("[ -e crashed ] && kill -KILL $$; touch crashed; exit 70")


def test_deaths_between_steps_forward_are_borne(wait, pipeline, tmp_path, monkeypatch):
    (lives := tmp_path / "lives").touch()

    def committed(_):
        """A page is done in each life, which then ends."""
        (tmp_path / "asked").touch()
        return {0: lives.stat().st_size}

    monkeypatch.setattr(pipeline.admin, "committed", committed)
    wait("until rm asked 2>/dev/null; do sleep 0.01; done; echo >> lives; exit 70")
