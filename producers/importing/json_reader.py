"""Walks a JSON document of any size, holding one value of it at a time.

The standard parser reads each value, because the streaming ones refuse what collectors write: NaN,
a raw line break in a text, and half an emoji.
"""

import json
import re
from collections.abc import Callable, Generator, Iterator
from typing import Any

from schemas.errors import InputError
from schemas.messages.pages import MAX_PAGE_BYTES

PIECE_CHARACTERS = 256 * 1024
TOO_LARGE = object()  # stands for a value that no page could hold

# This near the end of what is held, a number or a word such as -Infinity may be cut short.
_MARGIN = 16
_SPACE = re.compile(r"[ \t\r\n]*")
_WITHIN_TEXT = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)
_BETWEEN_MARKS = re.compile(r'[^"\[\]{}]*+')
_parse = json.JSONDecoder(strict=False).raw_decode


class JsonReader:
    """`pieces` reads the text from its start, so many characters at a time."""

    def __init__(self, pieces: Callable[[int], Generator[str, None, None]], label: str) -> None:
        self._open, self._label = pieces, label
        self._rewind()

    def _rewind(self) -> None:
        self._pieces = self._open(PIECE_CHARACTERS)
        self._held, self._ended = "", False
        self._dropped = self._at = 0  # characters before those held, and passed among them
        self._line, self._line_start = 1, 0  # of the first character held

    @property
    def position(self) -> int:
        return self._dropped + self._at

    def seek(self, position: int) -> None:
        if position < self._dropped:
            self.close()
            self._rewind()
        while position > self._dropped + len(self._held):
            self._at = len(self._held)
            if not self._read_more():
                raise self._invalid("The file has changed")
        self._at = position - self._dropped

    def close(self) -> None:
        self._pieces.close()

    def at(self, mark: str) -> bool:
        self._pass(_SPACE)
        return self._held.startswith(mark, self._at)

    def items(self) -> Iterator[Any]:
        return (self.value() for _ in self._entries("[", "]"))

    def keys(self) -> Iterator[str]:
        """The caller reads each key's value before it asks for the next."""
        for _ in self._entries("{", "}"):
            if not (self.at('"') and isinstance(key := self.value(), str)):
                raise self._invalid("Expecting a key in double quotes")
            self._expect(":")
            yield key

    def value(self) -> Any:
        self._pass(_SPACE)
        while True:
            fault = None
            try:
                value, end = _parse(self._held, self._at)
            except json.JSONDecodeError as error:
                fault = error.msg, error.pos
                end = len(self._held) if error.msg.startswith("Unterminated") else error.pos
            except (ValueError, RecursionError) as error:
                raise InputError(f"{self._label} is not valid JSON: {error}.") from error
            if end + _MARGIN > len(self._held) and not self._ended:
                if (size := len(self._held) - self._at) > MAX_PAGE_BYTES + _MARGIN:
                    self._pass_value()
                    return TOO_LARGE
                self._read_more(min(size, MAX_PAGE_BYTES - size))  # doubling keeps it linear
            elif fault:
                problem, self._at = fault
                raise self._invalid(problem)
            else:
                self._at = end
                return value

    def finish(self) -> None:
        self._pass(_SPACE)
        if self._at < len(self._held):
            raise self._invalid("Extra data")

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        if not self.at(closing):
            yield
            while not self.at(closing):
                self._expect(",")
                yield
        self._at += 1

    def _expect(self, mark: str) -> None:
        if not self.at(mark):
            raise self._invalid(f"Expecting {mark!r}")
        self._at += 1

    def _pass_value(self) -> None:
        """Finds the end of a text, a list or an object without keeping any of it."""
        depth = 0
        while mark := self._take():
            if mark == '"':
                self._pass(_WITHIN_TEXT)
                self._take()
            depth += (mark in "[{") - (mark in "]}")
            if not depth:
                return
            self._pass(_BETWEEN_MARKS)
        raise self._invalid("Unterminated value")

    def _take(self) -> str:
        mark = self._held[self._at : self._at + 1]
        self._at += len(mark)
        return mark

    def _pass(self, run: re.Pattern[str]) -> None:
        """One character may be left over, as a backslash is until its partner is read."""
        while found := run.match(self._held, self._at):
            self._at = found.end()
            if self._at + 1 < len(self._held) or not self._read_more():
                return

    def _read_more(self, wanted: int = 0) -> bool:
        """Drops what has been passed. Returns False at the end of the text."""
        if breaks := self._held.count("\n", 0, self._at):
            self._line += breaks
            self._line_start = self._dropped + self._held.rindex("\n", 0, self._at) + 1
        more = [next(self._pieces, "") for _ in range(max(0, wanted) // PIECE_CHARACTERS + 1)]
        self._held = "".join([self._held[self._at :], *more])
        self._dropped, self._at, self._ended = self.position, 0, not any(more)
        return not self._ended

    def _invalid(self, problem: str) -> InputError:
        near = self._held[max(0, self._at - 20) : self._at + 20]
        self._read_more()
        return InputError(
            f"{self._label} is not valid JSON at line {self._line}, column "
            f"{self.position - self._line_start + 1}, near {near!r}: {problem}. "
            "It may be cut short, or have a comment or a spare comma."
        )
