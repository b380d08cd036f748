from types import SimpleNamespace

import pytest
from rich.progress import Progress

from moodtide.project import ProjectFolder
from moodtide.runtime.crews import crew_for_backlog, crew_for_stream, usual_workers
from moodtide.runtime.local import supervisor as supervising
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import MAX_FRUITLESS_DEATHS, NoWorkerError, Waiter
from schemas.errors import ServiceError
from schemas.messages.topics import ROLES
from schemas.settings.loading import load_settings


@pytest.mark.parametrize(
    ("large", "cores", "quick", "workers"),
    [(True, 8, True, 2), (False, 8, True, 1), (True, 1, True, 1), (True, 8, False, 1)],
)
def test_a_second_worker_is_started_only_where_it_pays(monkeypatch, large, cores, quick, workers):
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    assert usual_workers(large, lambda: SimpleNamespace(quick=quick)) == workers


@pytest.mark.parametrize("crew", [crew_for_stream(), *map(crew_for_backlog, (1, 2, 3))])
def test_every_crew_covers_every_role(crew):
    assert {role for roles in crew for role in roles} == set(ROLES)


@pytest.fixture
def pipeline(tmp_path, cluster_env):
    with Pipeline.open(ProjectFolder(tmp_path, load_settings(tmp_path, cluster_env))) as pipeline:
        pipeline.retry(pipeline.prepare_for_pages)
        yield pipeline


def test_a_role_with_no_worker_is_named_or_is_given_one(pipeline, monkeypatch):
    generation, started = pipeline.catalogue.live(), []
    agents = generation.subscriptions(pipeline.settings.kafka)
    groups = {agents.enrich.group, agents.emotion.group}
    monkeypatch.setattr(pipeline.admin, "groups_with_members", lambda: groups)
    monkeypatch.setattr("moodtide.runtime.waiting.NO_WORKER_SECONDS", -1)
    supervisor = SimpleNamespace(check=lambda: None, start=lambda _, words: started.append(words))

    waiter = Waiter(pipeline, supervisor, may_start=False)
    waiter.ensure_worker(generation, ["enrich", "series"])
    with pytest.raises(NoWorkerError, match="`moodtide worker --role words --role events`"):
        waiter.ensure_worker(generation, ["words"])

    waiter = Waiter(pipeline, supervisor, may_start=True, workers=2)
    waiter.ensure_worker(generation)
    waiter.ensure_worker(generation)
    assert started == [["worker", "--role", "words", "--role", "events", "--quiet"]]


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
