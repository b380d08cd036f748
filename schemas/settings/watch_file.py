"""Writes a watch into the text of a settings file, and leaves every other line as it was typed.

The libraries that keep comments gather all `[[watches]]` in one place, away from their comments.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from schemas.settings.loading import watch_name

Values = Mapping[str, object]  # by key. One that is None, false or empty is not written

_STRING_OR_COMMENT = re.compile(
    r"""(?s:"{3}(?:\\.|.)*?"{3,5}|'{3}.*?'{3,5})|"(?:\\.|[^"])*"|'[^']*'|([ \t]*#.*)"""
)


class _Statement(NamedTuple):
    """A table's header, a key with its value, a comment or a blank line."""

    text: str
    parsed: dict[str, Any]

    @property
    def is_header(self) -> bool:
        return self.text.lstrip().startswith("[")

    @property
    def comments(self) -> list[str]:
        return list(filter(None, _STRING_OR_COMMENT.findall(self.text)))


def with_watch(text: str, name: str, values: Values | None) -> str:
    """Sets these keys of the watch, which is added if need be. None removes the watch.

    `text` is valid TOML whose lines end in `\\n`. Every comment stays.
    """
    tables = list(_tables(text if text.endswith("\n") or not text else f"{text}\n"))
    if any("watches" in statement.parsed for statement in tables[0]):
        raise ValueError("start each watch with [[watches]], or a command cannot change them")
    watches = [table for table in tables[1:] if table[0].parsed == {"watches": [{}]}]
    own = next((table for table in watches if _name_of(table) == name), None)
    if own and values is None:
        own[:] = [_replaced(statement, "") if statement.parsed else statement for statement in own]
    elif own and values:
        _set(own, values)
    elif values is not None:
        before = watches[-1] if watches else tables[-1]
        pairs = (_pair(key, value) for key, value in {"name": name, **values}.items())
        new = "\n".join(["\n[[watches]]" if text else "[[watches]]", *filter(None, pairs), ""])
        before.insert(_end_of(before) if watches else len(before), _Statement(new, {}))
    return "".join(statement.text for table in tables for statement in table)


def _tables(text: str) -> Iterator[list[_Statement]]:
    """The first has what stands above every header."""
    table: list[_Statement] = []
    pending = ""
    for line in re.findall(".*\n", text):
        pending += line
        with suppress(tomllib.TOMLDecodeError):  # a value goes on in the next line
            statement, pending = _Statement(pending, tomllib.loads(pending)), ""
            if statement.is_header:
                yield table
                table = []
            table.append(statement)
    yield table


def _name_of(table: list[_Statement]) -> str | None:
    names = (statement.parsed["name"] for statement in table if "name" in statement.parsed)
    return next(map(watch_name, names), None)


def _set(table: list[_Statement], values: Values) -> None:
    for key, value in values.items():
        line = _pair(key, value)
        if places := [at for at, statement in enumerate(table) if key in statement.parsed]:
            table[places[0]] = _replaced(table[places[0]], line)
        elif line:
            table.insert(_after_keys(table), _Statement(f"{line}\n", {key: value}))


def _replaced(statement: _Statement, line: str) -> _Statement:
    """The last of its comments stays beside the new line, and the others go above it."""
    comments = statement.comments
    if line and comments:
        line += comments.pop()
    lines = [comment.strip() for comment in comments] + [line] * bool(line)
    return statement._replace(text="".join(f"{one}\n" for one in lines))


def _after_keys(table: list[_Statement]) -> int:
    return max(place for place, statement in enumerate(table, 1) if statement.parsed)


def _end_of(table: list[_Statement]) -> int:
    """The comments right below a table's last key are its own."""
    end = _after_keys(table)
    return end + len(list(takewhile(lambda statement: statement.text.strip(), table[end:])))


def _pair(key: str, value: object) -> str:
    """TOML reads JSON's texts, lists and truth values, except for one bare control character."""
    written = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return f"{key} = {written}" if value else ""
