"""Keeps an answer small enough for an assistant's context."""

from typing import Any, Literal

import msgspec

from moodtide.queries.registry import Query
from moodtide.queries.request import Option

Data = dict[str, Any]

LONGEST_TEXT = 300
MOST_IDS = 5
_TEXTS = ("text", "quoted", "traceback")
_OF_THE_PAGE = ("marks", "title_marks")


def options_of_brevity(query: Query[Any, Any]) -> list[Option]:
    fields = (field.encode_name for row in query.row_types for field in msgspec.structs.fields(row))
    keys: Any = tuple(key for key in dict.fromkeys(fields) if key not in _OF_THE_PAGE)
    return [
        Option("fields", "fields", "Only these keys of each row.", Literal[keys], True, ()),
        Option("whole", "whole", "Cut no long text or list of ids.", bool, False, False),
    ]


def shortened(value: Any, key: str = "") -> Any:
    """Cuts the long texts and lists of ids, however deep they lie."""
    if isinstance(value, dict):
        return {key: shortened(one, key) for key, one in value.items()}
    if isinstance(value, list):
        return value[:MOST_IDS] if key == "ids" else list(map(shortened, value))
    if key.endswith(_TEXTS) and isinstance(value, str) and len(value) > LONGEST_TEXT:
        return f"{value[:LONGEST_TEXT]}[…]"
    return value


def written(answer: object) -> str:
    return msgspec.json.encode(answer).decode()
