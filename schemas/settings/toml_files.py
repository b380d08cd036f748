"""Reads TOML as editors save it, and explains a mistake by its key and its remedy."""

import re
import tomllib
import unicodedata
from difflib import get_close_matches
from typing import Any

from msgspec import inspect

from schemas.settings.project import Settings

_BY_EXPECTED_TYPE = {
    "array": 'write a list, such as ["one", "two"]',
    "bool": "write true or false",
    "date": "write a day, such as 2026-08-19",
    "float": "write a number",
    "int": "write a whole number",
    "object": "write it as a table",
    "str": "write one text, in quotes",
}
_BY_BOUND = {
    "RFC3339 encoded date": _BY_EXPECTED_TYPE["date"],
    "`str` of length >= 1": "it is empty",
    "`array` of length >= 1": "the list is empty",
}


def read_toml(raw: bytes) -> dict[str, Any]:
    """Raises `ValueError`, worded for the file's writer."""
    try:
        text = re.sub(r"\r\n?", "\n", raw.decode("utf-8-sig"))
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8, as TOML must be: save it so") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_explain_syntax(str(error), text)) from error


def _explain_syntax(message: str, text: str) -> str:
    """`message` is tomllib's. A Chinese keyboard types marks that look like TOML's own."""
    if "Unescaped '\\'" in message or "Invalid hex value" in message:
        return f"{message}. Put a path or a pattern in single quotes, which keep a backslash."
    if "Invalid statement" in message and re.search(r"^\s*```", text, re.MULTILINE):
        return f"{message}. Remove the lines of ```, which came from the page it was copied from."
    if "Cannot declare" in message or "Cannot overwrite" in message:
        return f"{message}. A key stands once; each watch or source starts with [[two brackets]]."
    if place := re.search(r"line (\d+), column (\d+)", message):
        line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
        # A string that such a mark fails to close is noticed only at the end of its line.
        for mark in line[column - 1 : column] or reversed(line):
            if not (mark.isascii() or mark.isalnum()):
                name = unicodedata.name(mark, "").lower()
                return f"{message}. It has {mark} ({name}); TOML's marks and spaces are ASCII."
    return message


def explain_value(message: str) -> tuple[str, str]:
    """Turns msgspec's "Problem - at `$.table`" into the whole key and the problem."""
    problem, _, location = message.partition(" - at `$")
    place, key = location.rstrip("`").strip("."), ""
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        key, problem = found[1], f"there is no such setting{_guess(place, found[1])}"
    elif found := re.fullmatch(r"Object missing required field `(.*)`", problem):
        key, problem = found[1], "this setting is required"
    elif found := re.fullmatch(r"([a-z_.\[\]0-9]+): (.*)", problem):
        key, problem = found.groups()
    elif problem.startswith("Invalid") and (choices := _choices(place)):
        problem = f"choose one of {', '.join(choices)}"
    elif place.endswith(".rule") and problem.endswith("got `str`"):
        problem = "write it as a table, or name a file with rule_file"
    elif found := re.fullmatch(r"Expected `(\w+)[^`]*`, got `\w+`", problem):
        is_list_of_tables = found[1] == "array" and _fields(place)
        wanted = _BY_EXPECTED_TYPE.get(found[1], problem)
        problem = f"start each with [[{place}]], in two brackets" if is_list_of_tables else wanted
    elif found := re.fullmatch(r"Expected `array` of length <= (\d+)", problem):
        problem = f"there may be {int(found[1]):,} in all"
    elif "matching regex" in problem:
        problem = _advice(place)
    else:
        known = (text for bound, text in _BY_BOUND.items() if bound in problem)
        problem = next(known, problem[0].lower() + problem[1:])
    return f"{place}.{key}".strip("."), problem


def _guess(place: str, key: str) -> str:
    here, top = _fields(place), _fields("")
    if key in here:
        return " for this type"
    if close := get_close_matches(key.lower(), here, n=1, cutoff=0.65):
        return f"; did you mean {close[0]}?"
    if key in top:
        return " here; move it above the first [table]"
    if tables := [table for table in top if key in _fields(table)]:
        return f" here; it belongs under {' or '.join(tables)}"
    return ""


def _choices(place: str) -> list[str]:
    table, _, key = place.rpartition(".")
    tags = [s.tag for s in _types(table) if isinstance(s, inspect.StructType) if s.tag_field == key]
    literals = [t for t in _types(place) if isinstance(t, inspect.LiteralType)]
    return [str(value) for value in (*tags, *(v for t in literals for v in t.values))]


def _advice(place: str) -> str:
    """What `fields.matching` says of the text at this place."""
    notes = (kind.extra for kind in _types(place) if isinstance(kind, inspect.Metadata))
    return next(str(note["advice"]) for note in notes if note)


def _fields(place: str) -> list[str]:
    tables = (found for found in _types(place) if isinstance(found, inspect.StructType))
    return [field.name for table in tables for field in table.fields]


def _types(place: str) -> list[inspect.Type]:
    """What may stand at a place such as `sources[0].rule`; for a list, what its items may be."""
    found = [inspect.type_info(Settings)]
    for key in re.findall("[a-z_]+", place):
        tables = (table for table in found if isinstance(table, inspect.StructType))
        found = [m for t in tables for f in t.fields if f.name == key for m in _members(f.type)]
    return found


def _members(kind: inspect.Type) -> tuple[inspect.Type, ...]:
    if isinstance(kind, inspect.VarTupleType):
        return _members(kind.item_type)
    if isinstance(kind, inspect.UnionType):
        return tuple(member for one in kind.types for member in _members(one))
    return (kind,)
