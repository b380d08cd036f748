"""Real processes, of which a shell stands in for each role."""

from contextlib import ExitStack

import psutil
import pytest

from moodtide.actions.settings_file import rewrite
from moodtide.project import ProjectFolder
from moodtide.runtime.following import Duty, Follower, Following, read_following
from moodtide.runtime.local import supervisor as supervising
from moodtide.runtime.local.supervisor import Supervisor
from schemas.errors import ServiceError
from tests.moodtide.runtime.local.support import is_gone
from tests.support.commands import eventually

# A role ends with the status in the file that bears its name, if there is one.
ROLE = 'cd "$1"; [ -f "$2" ] && exit "$(cat "$2")"; [ "$3" = --until-idle ] || exec sleep 600'
SITE = '[[sources]]\ntype = "site"\nname = "news"\nstart_urls = ["https://news.example/"]\n'
FOLDER = '[[sources]]\ntype = "folder"\nname = "files"\npath = "incoming"\n'
ROUTE = '[[alerts.routes]]\nname = "desk"\ntype = "webhook"\nurl_env = "HOOK"\n'
CREDENTIAL = '[[credentials]]\nname = "reader"\nhost = "news.example"\nenv = "COOKIE"\n'
ALL = SITE + FOLDER + ROUTE


class Run:
    def __init__(self, folder, supervisor):
        self.project, self.supervisor = ProjectFolder.open(folder), supervisor
        self.follower = Follower(self.project, supervisor)

    def pids(self):
        return {child.name: child.pid for child in self.supervisor.children}

    def save(self, text):
        self.project.settings_file.write_text(text)
        return self.look()

    def look(self):
        """The roles that it starts, restarts or stops."""
        before = {child.name: child for child in self.supervisor.children}
        self.follower.look()
        self.follower.look()
        after = {child.name: child for child in self.supervisor.children}
        return {name for name in before | after if before.get(name) is not after.get(name)}

    def told(self):
        self.follower.look()
        return read_following(self.project)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(supervising, "LAUNCHER", ("/bin/sh", "-c", ROLE))
    monkeypatch.setattr(supervising, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(supervising, "FIRST_PAUSE_SECONDS", 0.001)
    (tmp_path / ".moodtide").mkdir()
    with ExitStack() as stack:
        run = Run(tmp_path, stack.enter_context(Supervisor(tmp_path)))
        stack.enter_context(run.follower.following(has_open_gaps=False))
        yield run
    assert read_following(run.project) is None


def test_only_the_roles_that_a_change_concerns_are_touched(run):
    assert run.pids() == {}
    assert run.save(SITE) == {"scheduler", "node-1"}
    assert run.save(ALL) == {"feeder", "alert"}
    for text, roles in [
        ('# a comment\n[[watches]]\nname = "tea"\nany = ["茶"]\n' + ALL, set()),
        (SITE + "poll_seconds = 60\n" + FOLDER + ROUTE, {"scheduler"}),
        (SITE + FOLDER + "poll_seconds = 60\n" + ROUTE, {"feeder"}),
        (ALL + "[alerts]\nquiet_hours = 2\n", {"alert"}),
        (ALL + CREDENTIAL, {"scheduler", "node-1"}),
        (ALL + "[crawl]\nnodes = 2\n", {"node-2"}),
        (SITE + "paused = true\n" + FOLDER + ROUTE, {"scheduler", "node-1", "alert"}),
    ]:
        assert run.save(text) == roles, text
        assert run.save(ALL) == roles, text


def test_with_the_last_source_gone_the_scheduler_runs_once_more_to_end_its_gaps(run):
    run.save(SITE)
    processes = [psutil.Process(pid) for pid in run.pids().values()]
    rewrite(run.project, lambda _: "")
    assert run.look() == {"scheduler", "node-1"}
    (last,) = run.supervisor.children
    eventually(lambda: last.finished)
    assert all(map(is_gone, processes))
    assert run.save("# still nothing\n") == set()


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (ALL[:30], "moodtide.toml: "),
        ("", "is empty"),
        (SITE + '[kafka]\nservers = "elsewhere:9092"\n', "takes a restart"),
    ],
)
def test_a_file_that_cannot_be_followed_changes_nothing_and_is_said_once(run, caplog, text, why):
    run.save(ALL)
    assert run.save(text) == run.look() == set()
    assert why in run.told().problem
    assert caplog.text.count(why) == 1
    assert run.save(ALL) == set()
    assert run.told() == Following()


def test_a_half_saved_file_is_not_followed_although_it_loads(run):
    run.save(ALL)
    with run.project.settings_file.open("w") as file:
        file.write(SITE)
        file.flush()
        assert run.look() == set()
        assert "still writing" in run.told().problem
    assert run.look() == {"feeder", "alert"}


def test_a_role_that_refuses_a_setting_ends_nothing_and_is_tried_at_the_next_save(run, tmp_path):
    (tmp_path / "alert").write_text("1")
    run.save(ALL)
    eventually(lambda: run.told().unstarted == ["alert"])
    (tmp_path / "alert").unlink()
    assert run.save(ALL + "# mended\n") == set()
    eventually(lambda: run.pids()["alert"])
    assert run.told() == Following()


def test_with_no_edit_a_wrong_setting_ends_the_run(run, tmp_path):
    (tmp_path / "feeder").write_text("1")
    run.follower.start({"feeder": Duty(["feeder"], None)})
    with pytest.raises(ServiceError, match="feeder stopped"):
        eventually(run.follower.look)


def test_a_role_is_also_tried_later_as_the_cause_may_lie_elsewhere(run, tmp_path, monkeypatch):
    monkeypatch.setattr("moodtide.runtime.following.RETRY_SECONDS", 0)
    (tmp_path / "alert").write_text("1")
    run.save(ROUTE)
    eventually(lambda: run.told().unstarted == ["alert"])
    (tmp_path / "alert").unlink()
    eventually(lambda: run.told() == Following() and run.pids()["alert"])


def test_a_worker_is_spared_only_while_the_file_is_at_fault(run, tmp_path):
    (tmp_path / "worker").write_text("1")
    run.save("[")
    run.supervisor.start("worker", ["worker"])
    eventually(lambda: run.told().unstarted == ["worker"])
    with pytest.raises(ServiceError, match="worker stopped"):  # noqa: PT012
        run.save(SITE)
        eventually(run.follower.look)


def test_a_role_that_keeps_crashing_still_ends_the_run(run, tmp_path):
    (tmp_path / "feeder").write_text("70")
    run.project.settings_file.write_text(FOLDER)
    with pytest.raises(ServiceError, match="feeder crashed 5 times"):
        eventually(run.follower.look)
