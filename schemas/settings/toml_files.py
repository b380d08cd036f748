"""Reads TOML as editors save it."""

import re
import tomllib
import unicodedata
from typing import Any


def read_toml(raw: bytes) -> dict[str, Any]:
    """Raises `ValueError`, worded for the file's writer."""
    try:
        text = re.sub(r"\r\n?", "\n", raw.decode("utf-8-sig"))
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8, as TOML must be: save it so") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_explain(str(error), text)) from error


def _explain(message: str, text: str) -> str:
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
