"""A site's rule in a file of its own, in TOML or in the classic XML."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from schemas.errors import SettingsError
from schemas.settings.sources.classic_rules import KEYS, read_classic_rule
from schemas.settings.sources.sites import Site, SiteRule
from schemas.settings.toml_files import explain_value, read_toml

MAX_RULE_BYTES = 64 * 1024  # a rule travels with every task and page

_RULE_KEYS = SiteRule.__struct_fields__
_START_KEYS = ("start_urls", "form", "first_page", "last_page", "page_step")
_SOURCE_KEYS = (*_START_KEYS, "max_depth", "save_folder")
_ELEMENTS = {key: element for element, key in KEYS.items()}
_OPENS_A_TAG = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*<")  # in UTF-16 too


@dataclass(frozen=True)
class RuleFile:
    name: str
    values: dict[str, Any]
    is_classic: bool

    @classmethod
    def read(cls, path: Path, name: str) -> "RuleFile":
        """`name` is what messages call it. An `OSError` is left to the caller."""
        with path.open("rb") as stream:
            raw = stream.read(MAX_RULE_BYTES + 1)
        if len(raw) > MAX_RULE_BYTES:
            raise SettingsError(f"{name}: a rule file may have {MAX_RULE_BYTES // 1024} KB")
        if not raw.strip():
            raise SettingsError(f"{name}: it is empty")
        is_classic = bool(_OPENS_A_TAG.match(raw))
        try:
            values = read_classic_rule(raw) if is_classic else _flat(read_toml(raw))
        except ValueError as error:
            raise SettingsError(f"{name}: {error}") from error
        return cls(name, values, is_classic)

    def place(self, key: str) -> str:
        """The file, and a setting as the file spells it."""
        key = key.removeprefix("rule.")
        return f"{self.name}: {_ELEMENTS.get(key, key) if self.is_classic else key}"

    def rule(self) -> SiteRule:
        try:
            return msgspec.convert(self._only(_RULE_KEYS), SiteRule)
        except msgspec.ValidationError as error:
            raise self._explained(error) from error

    def site(self) -> Site | None:
        """The source that the file describes alone, if it says where to start."""
        if "start_urls" not in self.values:
            return None
        source = {"type": "site", "name": "rule", "rule": self._only(_RULE_KEYS)}
        try:
            return msgspec.convert(source | self._only(_SOURCE_KEYS), Site, strict=False)
        except msgspec.ValidationError as error:
            raise self._explained(error) from error

    def fill(self, source: dict[str, Any]) -> list[str]:
        """Gives a source's table what it does not say itself. Returns the keys left to the file."""
        self.rule()
        own = source.setdefault("rule", {})
        if isinstance(own, dict):
            # A source's selector replaces the file's markers for that field, and the reverse.
            taken = {re.sub("_(start|end)$", "", key) for key in own}
            own |= {
                key: value
                for key, value in self._only(_RULE_KEYS).items()
                if re.sub("_(start|end)$", "", key) not in taken
            }
        # The file's form and page numbers belong to the file's addresses.
        skipped = _START_KEYS if "start_urls" in source else ()
        keys = [key for key in _SOURCE_KEYS if key not in source and key not in skipped]
        source |= self._only(tuple(keys))
        return keys

    def _only(self, keys: tuple[str, ...]) -> dict[str, Any]:
        return {key: value for key, value in self.values.items() if key in keys}

    def _explained(self, error: msgspec.ValidationError) -> SettingsError:
        key, problem = explain_value(str(error))
        return SettingsError(f"{self.place(key)}: {problem}")


def _flat(table: dict[str, Any]) -> dict[str, Any]:
    """Drops the headings that come along when a rule is copied from the settings."""
    for heading in ("sources", "rule"):
        if isinstance(table.get(heading), dict):
            table |= table.pop(heading)
    known = (*_RULE_KEYS, *_SOURCE_KEYS)
    for key in table:
        if key not in known:
            close = [KEYS[key]] if key in KEYS else get_close_matches(key.lower(), known, 1, 0.65)
            hint = f"did you mean {close[0]}?" if close else f"its keys are {', '.join(known)}"
            raise ValueError(f"{key}: a rule file has no such key; {hint}")
    return table
