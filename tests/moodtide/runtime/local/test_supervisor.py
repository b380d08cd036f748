import os
import signal
import subprocess
import sys

import psutil
import pytest

from moodtide.runtime.local import supervisor as supervising
from moodtide.runtime.local.supervisor import MAX_SHORT_LIVES, Supervisor
from schemas.errors import ServiceError
from tests.moodtide.runtime.local.support import is_gone, python
from tests.support.commands import eventually

# Stands in for the command line. `-C FOLDER SCRIPT` runs a shell script in that folder.
SHELL = ("/bin/sh", "-c", 'cd "$1" && echo $$ >> lives && eval "$2"')
STUBBORN = "trap '' TERM; sleep 600 & touch ready; wait"


@pytest.fixture
def supervisor(tmp_path, monkeypatch):
    monkeypatch.setattr(supervising, "LAUNCHER", SHELL)
    monkeypatch.setattr(supervising, "FIRST_PAUSE_SECONDS", 0.01)
    with Supervisor(tmp_path) as supervisor:
        yield supervisor


def lives(folder):
    return len((folder / "lives").read_text().split())


def test_a_killed_role_is_started_again_however_often(supervisor):
    child, killed = supervisor.start("worker", ["exec sleep 600"]), [None]
    for _ in range(MAX_SHORT_LIVES + 1):
        killed.append(eventually(lambda: (pid := child.pid) not in killed and pid))
        os.kill(killed[-1], signal.SIGKILL)
    eventually(lambda: child.pid not in killed)
    assert not child.failure


@pytest.mark.parametrize("status", [1, 2])
def test_a_mistake_of_the_user_is_not_retried(supervisor, tmp_path, status):
    child = supervisor.start("worker", [f"exit {status}"])
    eventually(lambda: child.failure)
    with pytest.raises(ServiceError, match="worker stopped with the error above"):
        supervisor.check()
    assert lives(tmp_path) == 1


def test_a_crash_loop_is_given_up(supervisor, tmp_path):
    child = supervisor.start("worker", ["exit 70"])
    eventually(lambda: child.failure)
    with pytest.raises(ServiceError, match=r"worker crashed 5 times .* status 70"):
        supervisor.check()
    assert lives(tmp_path) == MAX_SHORT_LIVES


def test_crashes_after_long_lives_are_no_loop(supervisor, tmp_path, monkeypatch):
    monkeypatch.setattr(supervising, "SHORT_LIFE_SECONDS", 0)
    child = supervisor.start("worker", ['[ "$(wc -l < lives)" -eq 8 ] || exit 70'], once=True)
    eventually(lambda: child.finished or child.failure)
    assert (child.finished, child.pid, lives(tmp_path)) == (True, None, 8)


def test_a_role_that_leaves_a_source_paused_has_finished(supervisor, tmp_path):
    child = supervisor.start("scheduler", ["exit 3"], once=True)
    eventually(lambda: child.finished)
    assert (child.incomplete, child.failure, lives(tmp_path)) == (True, "", 1)


def test_success_ends_only_a_role_that_runs_once(supervisor, tmp_path):
    once = supervisor.start("import", ["echo ran >> once"], once=True)
    always = supervisor.start("worker", ["true"])
    eventually(lambda: once.finished and lives(tmp_path) > 4)
    assert not always.finished
    assert (tmp_path / "once").read_text() == "ran\n"


def test_a_role_may_drain_even_if_frozen(supervisor, tmp_path):
    script = "trap 'touch drained; exit' TERM; sleep 600 & touch ready; wait"
    child = supervisor.start("worker", [script])
    eventually((tmp_path / "ready").exists)
    os.kill(child.pid, signal.SIGSTOP)
    child.stop()
    assert (tmp_path / "drained").exists()
    assert (child.pid, lives(tmp_path)) == (None, 1)


def test_a_role_that_will_not_stop_is_killed_with_its_children(tmp_path, monkeypatch):
    monkeypatch.setattr(supervising, "LAUNCHER", SHELL)
    monkeypatch.setattr(supervising, "GRACE_SECONDS", 0.1)
    with Supervisor(tmp_path) as supervisor:
        role = psutil.Process(supervisor.start("worker", [STUBBORN]).pid)
        eventually((tmp_path / "ready").exists)
        family = role.children()
    assert is_gone(role)
    eventually(lambda: all(map(is_gone, family)))


@pytest.mark.parametrize("frozen", [False, True])
def test_roles_die_with_a_killed_parent(tmp_path, frozen):
    code = f"""
import pathlib, sys
from moodtide.runtime.local import supervisor
supervisor.LAUNCHER = {SHELL!r}
with supervisor.Supervisor(pathlib.Path(sys.argv[1])) as roles:
    print(roles.start("worker", [sys.argv[2]]).pid)
    sys.stdin.read()
"""
    with python(code, tmp_path, STUBBORN) as parent:
        role = psutil.Process(int(parent.stdout.readline()))
        eventually((tmp_path / "ready").exists)
        family = psutil.Process(parent.pid).children(recursive=True)
        if frozen:
            role.suspend()
    assert role in family
    eventually(lambda: all(map(is_gone, family)))


def test_roles_are_the_real_command_line(tmp_path, capfd):
    with Supervisor(tmp_path) as supervisor:
        good = supervisor.start("version", ["--version"], once=True)
        bad = supervisor.start("typo", ["wroker"])
        eventually(lambda: good.finished and bad.failure)
    output = capfd.readouterr()
    assert "moodtide, version" in output.out
    assert "No such command 'wroker'" in output.err


@pytest.mark.parametrize("bug", ["1 / 0", "threading.Thread(target=lambda: 1 / 0).start()"])
def test_a_bug_in_any_thread_is_told_apart_from_a_mistake_of_the_user(bug):
    code = (
        f"import runpy, threading; from moodtide import cli; cli.main = lambda **_: {bug}; "
        f"runpy.run_module({supervising.LAUNCHER[-1]!r}, run_name='__main__')"
    )
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ended.returncode == os.EX_SOFTWARE
    assert "ZeroDivisionError" in ended.stderr
