"""JSON Lines, and the lists in one JSON document."""

import json
from collections.abc import Iterable, Iterator

from producers.importing.json_reader import TOO_LARGE, JsonReader
from producers.importing.tables import (
    NESTING,
    HeaderScorer,
    Rows,
    Table,
    flattened,
    too_large,
    undecodable,
)
from schemas.messages.pages import MAX_PAGE_BYTES

_MOST_NAMES = 10_000  # since ids may serve as keys


class JsonLines(Table):
    description = "JSON Lines"

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self._lines = lines

    def rows(self) -> Rows:
        """Yields every line that is not blank. The parser decides whether it is JSON."""
        for number, line in self._lines:
            if len(line) > MAX_PAGE_BYTES:
                yield too_large(f"line {number}")
            elif row := line.strip():
                try:
                    yield number, row.encode()
                except UnicodeEncodeError:
                    yield undecodable(f"line {number}")


class JsonList(Table):
    """The list that begins at `start`, or the one object there. Each pass reads it again."""

    description = "JSON"

    def __init__(self, name: str, reader: JsonReader, start: int, names: Iterable[str]) -> None:
        self.name, self.place = name, f"{name} item".strip()
        self._reader, self._start, self._names = reader, start, list(names)

    @property
    def names(self) -> list[str]:
        return self._names

    def rows(self) -> Rows:
        reader = self._reader
        reader.seek(self._start)
        for number, item in enumerate(reader.items() if reader.at("[") else [reader.value()], 1):
            if item is TOO_LARGE:
                yield too_large(f"{self.place} {number}")
            elif "\udcff" in (row := json.dumps(item, ensure_ascii=False)):
                yield undecodable(f"{self.place} {number}")
            else:  # half an emoji goes back to the escape that it came as
                yield number, row.encode(errors="backslashreplace")


def lists_in(reader: JsonReader, score_header: HeaderScorer) -> list[JsonList]:
    """The document itself where it is a list or one row, or else the lists that it holds.

    It reads to the end, so that a damaged document is refused before any of it is sent.
    """
    lists: dict[str, JsonList] = {}
    others: dict[str, None] = {}
    for name in _members(reader) if reader.at("{") else [""]:
        start = reader.position
        if not reader.at("["):
            reader.value()
        elif (names := _names_in(reader)) is not None or not name:
            lists[name] = JsonList(name, reader, start, names or ())
            continue
        if len(others) < _MOST_NAMES:
            others[name] = None
    reader.finish()
    if not lists or score_header(list(others)).suffices:
        return [JsonList("", reader, 0, [*others, *lists])]
    return list(lists.values())


def _members(reader: JsonReader, depth: int = NESTING) -> Iterator[str]:
    """Stops at each value of an object, and gives the name that `flattened` would."""
    for key in reader.keys():  # noqa: SIM118
        if depth and reader.at("{"):
            yield from (f"{key}.{inner}" for inner in _members(reader, depth - 1))
        else:
            yield key


def _names_in(reader: JsonReader) -> Iterable[str] | None:
    """The columns of a list's objects, or None if it has no object."""
    names: dict[str, None] = {}
    has_object = False
    for item in reader.items():
        if isinstance(item, dict) and len(names) < _MOST_NAMES:
            names |= dict.fromkeys(flattened(item))
            has_object = True
    return names if has_object else None
