"""Types shared by the sections of the settings."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

import msgspec

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=100)]
Count = Annotated[int, msgspec.Meta(ge=1)]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=366 * 86_400)]
Port = Annotated[int, msgspec.Meta(ge=0, le=65_535)]  # 0 picks a free one


def matching(pattern: str, advice: str) -> msgspec.Meta:
    """A constraint on a text, and what to tell the user whose text does not match."""
    return msgspec.Meta(pattern=pattern, extra={"advice": advice})


def check_unique(key: str, names: Iterable[str]) -> None:
    for name, uses in Counter(names).items():
        if uses > 1:
            raise ValueError(f"{key}: two are named {name!r}")


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of the settings. A `ValueError` from `__post_init__` starts with the key's name."""


class Secret:
    """A password that no `repr`, log line or traceback shows."""

    def __init__(self, value: str = "") -> None:
        self._value = value

    def reveal(self) -> str:
        return self._value

    def __repr__(self) -> str:
        return "Secret(…)"
