"""JSON Lines, and the lists in one JSON document."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from producers.importing.tables import HeaderScorer, Rows, Table, flattened, too_large, undecodable
from schemas.errors import InputError
from schemas.messages.pages import MAX_PAGE_BYTES

# A document is held whole, and takes several times its size.
MAX_DOCUMENT_CHARACTERS = 100_000_000


class JsonLines(Table):
    description = "JSON Lines"

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self._lines = lines

    def rows(self) -> Rows:
        """Yields every line that is not blank. The parser decides whether it is JSON."""
        for number, line in self._lines:
            if len(line) > MAX_PAGE_BYTES:
                yield too_large(f"line {number}", line)
            elif row := line.strip():
                try:
                    yield number, row.encode()
                except UnicodeEncodeError:
                    yield undecodable(f"line {number}", row)


class JsonList(Table):
    description = "JSON"

    def __init__(self, name: str, items: list[Any]) -> None:
        self.name, self.place, self._items = name, f"{name} item".strip(), items

    @property
    def names(self) -> list[str]:
        rows = (flattened(item) for item in self._items if isinstance(item, dict))
        return list(dict.fromkeys(name for row in rows for name in row))

    def rows(self) -> Rows:
        for number, item in enumerate(self._items, 1):
            row = json.dumps(item, ensure_ascii=False)
            if "\udcff" in row:
                yield undecodable(f"{self.place} {number}", row)
            else:  # half an emoji goes back to the escape that it came as
                yield number, row.encode(errors="backslashreplace")


def lists_in(text: str, label: str, score_header: HeaderScorer) -> Iterator[JsonList]:
    """The document itself where it is a list or one row, or else the lists that it holds."""
    document = _decode(text, label)
    if isinstance(document, list):
        yield JsonList("", document)
        return
    members = flattened(document) if isinstance(document, dict) else {}
    lists = {
        name: value
        for name, value in members.items()
        if isinstance(value, list) and any(isinstance(item, dict) for item in value)
    }
    if not lists or score_header([name for name in members if name not in lists]).suffices:
        yield JsonList("", [document])
    else:
        yield from (JsonList(name, items) for name, items in lists.items())


def _decode(text: str, label: str) -> Any:
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"{label} is one JSON document of over {MAX_DOCUMENT_CHARACTERS:,} characters. "
            "JSON Lines has no limit, and `jq -c '.[]'` turns a list into that."
        )
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 20) : error.pos + 20]
        raise InputError(
            f"{label} is not valid JSON at line {error.lineno}, column {error.colno}, near "
            f"{near!r}: {error.msg}. It may be cut short, or have a comment or a spare comma."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{label} is not valid JSON: {error}.") from error
