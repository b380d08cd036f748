"""An action in a child process, and what is heard of it."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from moodtide.runtime.errands import Errand
from moodtide.terminal import Heard, Line, Step, listening, progress_bars, say, warn
from schemas.errors import InputError, ServiceError


def work_until(sign: Path) -> int:
    warn("Half way.")
    with progress_bars() as progress:
        progress.update(progress.add_task("Reading", total=4), completed=2)
        while not sign.exists():
            time.sleep(0.01)
    if sign.is_dir():
        raise InputError("It is a folder.")
    return 7


def test_a_listener_takes_the_place_of_the_terminal(capsys):
    with listening() as listener, progress_bars() as progress:
        say("One\x1b[2J.")
        progress.update(progress.add_task("Done", total=1), completed=1)
        progress.add_task("Hidden", visible=False)
        progress.add_task("Endless", total=None)
    say("Two.")
    assert listener.heard() == Heard((Line("One [2J.", False),), (Step("Endless", None),))
    assert capsys.readouterr().err == "Two.\n"


def test_an_errand_is_heard_while_it_runs_and_gives_its_result(tmp_path):
    from tests.support.commands import eventually  # which the child need not load

    errand = Errand(partial(work_until, tmp_path / "sign"))
    with ThreadPoolExecutor() as pool:
        result = pool.submit(errand.wait)
        try:
            eventually(lambda: errand.heard.steps == (Step("Reading", 0.5),), 30)
        finally:
            (tmp_path / "sign").touch()
        assert (result.result(), errand.heard.lines) == (7, (Line("Half way.", True),))


def test_a_refusal_and_a_death_are_raised(tmp_path):
    with pytest.raises(InputError, match="It is a folder"):
        Errand(partial(work_until, tmp_path)).wait()
    errand = Errand(partial(work_until, tmp_path / "never"))
    errand.stop()
    with pytest.raises(ServiceError, match="killed by signal"):
        errand.wait()
