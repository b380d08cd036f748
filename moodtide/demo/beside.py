"""Runs `moodtide demo` beside a server, for a visitor who has no file at hand."""

import re
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from threading import Lock, Thread
from typing import Literal

import click
import msgspec

from moodtide.runtime.errands import Errand
from moodtide.terminal import Step
from schemas.errors import MoodtideError

STOP_SECONDS = 15

_ANNOUNCEMENT = re.compile(r"The page is at (\S+)")


class DemoState(msgspec.Struct, frozen=True):
    state: Literal["off", "starting", "ready"]
    steps: tuple[Step, ...] = ()
    link: str = ""  # which signs its holder in
    problem: str = ""  # why the last one ended


class Demo:
    """One at a time. Threads share it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._turn = folder, Lock()
        self._errand: Errand[None] | None = None
        self._problem = ""

    def start(self) -> None:
        with self._turn:
            if not self._errand or self._errand.is_stopped:
                self._errand, self._problem = Errand(partial(_run_command, self._folder)), ""
                Thread(target=self._follow, args=[self._errand], daemon=True).start()

    def state(self) -> DemoState:
        if not (errand := self._errand) or errand.is_stopped:
            return DemoState("off", problem=self._problem)
        for line in errand.heard.lines:
            if announced := _ANNOUNCEMENT.fullmatch(line.text):
                return DemoState("ready", link=announced[1])
        return DemoState("starting", errand.heard.steps)

    def stop(self, grace_seconds: float = STOP_SECONDS) -> None:
        with self._turn:
            if self._errand:
                self._errand.stop(grace_seconds)

    def close(self) -> None:
        self.stop(grace_seconds=0)

    def _follow(self, errand: Errand[None]) -> None:
        try:
            errand.wait()
        except MoodtideError as error:
            if not errand.is_stopped:
                self._problem = str(error)
        errand.stop()


def _run_command(folder: Path) -> None:
    """By its name, as a supervisor starts a role: the command line stands on this package."""
    words = ["-C", str(folder), "demo", "--live", "--no-browser"]
    try:
        resolve_name("moodtide.cli:main")(words, standalone_mode=False)
    except click.ClickException as error:
        raise MoodtideError(error.message) from error
