"""What the sandbox blames on an argument, and what it does not."""

import os
import signal
import time
from contextlib import closing
from functools import partial
from threading import Event

import pytest

from producers.sources.sandbox.parent import Sandbox
from schemas.retry import StoppedError
from tests.support.sandboxed import make


@pytest.fixture
def sandbox():
    with closing(Sandbox(make, Event())) as made:
        yield made


@pytest.mark.parametrize(
    ("code", "reason", "summary"),
    [
        ("int('原文')", "crash", "ValueError: invalid literal for int() with base 10: …"),
        ("sys.exit(4)", "crash", "SystemExit: 4"),
        ("ctypes.string_at(0)", "crash", "killed by signal 11"),
        ("allow(0.1), re.match('(a+)+b', 'a' * 99)", "hang", "time allowed"),
        ("allow(0.4), time.sleep(999)", "hang", "time allowed"),
    ],
)
def test_a_fault_comes_with_its_traceback_and_the_next_call_works(sandbox, code, reason, summary):
    fault = sandbox.call(code)
    assert (fault.reason, summary in fault.summary) == (reason, True)
    assert "in evaluate" in fault.traceback
    assert sandbox.call("1 + 1") == 2


def test_a_child_that_is_killed_a_few_times_is_no_fault_but_one_that_always_dies_is(
    sandbox, tmp_path
):
    assert sandbox.call(f"signal_self({str(tmp_path)!r}, 9, times=4)") == 4
    assert "signal 9" in sandbox.call("os.kill(os.getpid(), 9)").summary


def test_a_child_that_was_killed_while_idle_is_replaced(sandbox):
    os.kill(pid := sandbox.call("os.getpid()"), signal.SIGKILL)
    assert sandbox.call("os.getpid()") != pid


def test_neither_a_freeze_nor_slow_steps_are_a_hang(sandbox):
    pid = sandbox.call("os.getpid()")
    thaw = "subprocess.Popen(f'sleep 1.5; kill -CONT {os.getpid()}', shell=True)"
    freeze = f"allow(1), {thaw}.pid, os.kill(os.getpid(), {signal.SIGSTOP:d})"
    slow = "[(allow(1), time.sleep(0.2)) for _ in range(8)]"
    assert sandbox.call(f"({freeze}, {slow}, os.getpid())[-1]") == pid


def test_a_start_that_fails_is_a_bug():
    with closing(Sandbox(partial(time.sleep, -1), Event())) as sandbox, pytest.raises(RuntimeError):
        sandbox.call("1")


def test_a_stop_does_not_wait_for_a_hang():
    with closing(Sandbox(make, stop := Event())) as sandbox:
        sandbox.open()
        stop.set()
        with pytest.raises(StoppedError):
            sandbox.call("time.sleep(999)")
