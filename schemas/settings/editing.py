"""Writes one table into the text of a settings file, and leaves every other line as it was typed.

The libraries that keep comments gather all `[[watches]]` in one place, away from their comments.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sized
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from schemas.settings.loading import watch_name

Values = Mapping[str, object]  # by key. One that is None or empty is not written
EMPTY_LIST = object()  # for a key whose default is a list that is not empty

_STRING_OR_COMMENT = re.compile(
    r"""(?s:"{3}(?:\\.|.)*?"{3,5}|'{3}.*?'{3,5})|"(?:\\.|[^"])*"|'[^']*'|([ \t]*#.*)"""
)
_MAY_END_A_VALUE = re.compile(r"""[]}]|"{3}|'{3}""")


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


def with_entry(text: str, path: str, name: str, values: Values | None) -> str:
    """Sets these keys of the named `[[path]]`, which is added if need be. None removes it.

    `text` is valid TOML whose lines end in `\\n`. Every comment stays.
    """
    tables = list(_tables(text))
    advice = f"start each of the {path} with [[{path}]]"
    _check(f"{text}\n[[{path}]]", advice)
    heads = _starts(tables, f"[[{path}]]")
    own = next((head for head in heads if _name_of(tables[head]) == watch_name(name)), None)
    if own is not None and values is None:
        for table in _with_inner(tables, own):
            table[:] = [_replaced(one, "") if one.parsed else one for one in table]
    elif own is not None and values:
        _set(tables[own], values)
    elif own is None and values is not None:
        before = _with_inner(tables, heads[-1])[-1] if heads else tables[-1]
        new = _table(f"[[{path}]]", {"name": name, **values}, is_first=not text)
        before.insert(_end_of(before) if heads else len(before), new)
    return _check(_joined(tables), advice)


def with_table(text: str, path: str, values: Values) -> str:
    """The same for a `[path]`, of which there is only one."""
    tables = list(_tables(text))
    if heads := _starts(tables, f"[{path}]"):
        _set(tables[heads[0]], values)
    else:
        tables[-1].append(_table(f"[{path}]", values, is_first=not text))
    return _check(_joined(tables), f"write the keys of {path} under [{path}]")


def _starts(tables: list[list[_Statement]], header: str) -> list[int]:
    wanted = tomllib.loads(header)
    return [place for place, table in enumerate(tables) if place and table[0].parsed == wanted]


def _with_inner(tables: list[list[_Statement]], head: int) -> list[list[_Statement]]:
    """An entry of `[[sources]]` goes on in a `[sources.rule]` below it."""
    path = _path_of(tables[head])
    later = takewhile(lambda table: _path_of(table) != path, tables[head + 1 :])
    return [tables[head], *(table for table in later if _path_of(table)[: len(path)] == path)]


def _path_of(table: list[_Statement]) -> list[str]:
    path, inner = [], table[0].parsed
    while isinstance(inner, dict) and inner:
        ((key, inner),) = inner.items()
        path.append(key)
    return path


def _table(header: str, values: Values, is_first: bool) -> _Statement:
    pairs = filter(None, (_pair(key, value) for key, value in values.items()))
    return _Statement("\n".join([header if is_first else f"\n{header}", *pairs, ""]), {})


def _joined(tables: list[list[_Statement]]) -> str:
    return "".join(statement.text for table in tables for statement in table)


def _check(text: str, advice: str) -> str:
    """What was typed inline, as `watches = [...]`, clashes with a table of the same name."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise ValueError(f"{advice}, or Moodtide cannot change them") from None
    return text


def _tables(text: str) -> Iterator[list[_Statement]]:
    """The first has what stands above every header."""
    table: list[_Statement] = []
    pending = ""
    for line in re.findall(".*\n", text if text.endswith("\n") or not text else f"{text}\n"):
        is_begun, pending = bool(pending), pending + line
        if is_begun and not _MAY_END_A_VALUE.search(line):
            continue  # or a list of many lines would be read again for each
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
    is_empty = value is None or (isinstance(value, Sized) and not len(value))
    return "" if is_empty else f"{key} = {_written(value)}"


def _written(value: object) -> str:
    """TOML reads JSON's texts, lists and truth values, except for one bare control character."""
    if value is EMPTY_LIST:
        return "[]"
    if isinstance(value, Mapping):
        pairs = (_pair(_written(key), inner) for key, inner in value.items())
        return f"{{ {', '.join(filter(None, pairs))} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
