"""What a screen's calls are made of: the project that they work on, and the right they need."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from threading import RLock
from typing import Any, TypeVar, get_type_hints

import msgspec

from moodtide.project import ProjectFolder
from moodtide.queries.results import Live, Results
from moodtide.web.routes import NOTHING_STORED
from schemas.errors import InputError

T = TypeVar("T")

MOST_FORM_BYTES = 256 * 1024


class Workbench:
    """One for each server. Threads share it."""

    def __init__(self, live: Live) -> None:
        self.live = live
        self._kept: dict[object, Any] = {}
        self._stack, self._lock = ExitStack(), RLock()

    @property
    def project(self) -> ProjectFolder:
        """With what the settings file says now. Not for a reader: an error may quote the file."""
        return self.live.project.read_again()

    def results(self) -> Results:
        if not (results := self.live.results()):
            raise InputError(NOTHING_STORED)
        return results

    def kept(self, make: Callable[["Workbench"], AbstractContextManager[T]]) -> T:
        """What outlasts a request. It is made when first asked for, and closed with the server."""
        with self._lock:
            if make not in self._kept:
                self._kept[make] = self._stack.enter_context(make(self))
            made: T = self._kept[make]
            return made

    def close(self) -> None:
        self._stack.close()


class Form(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What the page sends with a call."""


@dataclass(frozen=True)
class Download:
    name: str
    content_type: str
    body: bytes


@dataclass(frozen=True)
class Call:
    """A function of the workbench and a `Form`. It returns data for JSON, or a `Download`.

    One that streams a body is a coroutine instead, and takes the request in place of a form.
    """

    function: Callable[[Workbench, Any], Any]
    changes: bool
    most_bytes: int = MOST_FORM_BYTES

    @property
    def form(self) -> Any:
        return list(get_type_hints(self.function).values())[1]


def reads(function: Callable[[Workbench, Any], Any], most_bytes: int = MOST_FORM_BYTES) -> Call:
    """For whoever may read the results."""
    return Call(function, changes=False, most_bytes=most_bytes)


def changes(function: Callable[[Workbench, Any], Any]) -> Call:
    """For whoever has the edit token: it changes the project, or makes the server call out."""
    return Call(function, changes=True)
