"""Files of texts with labels: any that `import` reads, with `text` and `label`."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from producers.importing.columns import listed
from producers.importing.formats import tables_in
from producers.importing.headings import COMMENTS, LABELS, POSTS, by_plain_name
from producers.importing.inputs import Input
from producers.importing.tables import Fit, Table
from producers.sources.parsed import Rejection
from producers.sources.rows.pages import cells_of
from producers.sources.values import UnusableError, excerpt, read_json, read_text
from schemas.errors import InputError
from schemas.formats.folding import simplify
from streams.core.labels import LABELS_BY_NAME

_REASONS_SHOWN = 5
_NAMES = {"text": ["text", *POSTS["text"], *COMMENTS["text"]], "topic": ["topic", "话题"], **LABELS}

_Record = dict[str, Any]


@dataclass(frozen=True)
class LabelledFile:
    path: Path
    rows: list[tuple[str, str]]  # the simplified text, and our name for its label
    skipped: list[Rejection]
    topics: list[str]  # of each row, if they were asked for

    @property
    def summary(self) -> str:
        by_reason: dict[str, list[Rejection]] = {}
        for rejection in self.skipped:
            by_reason.setdefault(rejection.reason, []).append(rejection)
        groups = sorted(by_reason.values(), key=len, reverse=True)
        lines = [f"{self.path}: {len(self.rows):,} rows read, {len(self.skipped):,} skipped"]
        lines += [
            f"  {len(group):,} like {_describe(group[0])}" for group in groups[:_REASONS_SHOWN]
        ]
        if len(groups) > _REASONS_SHOWN:
            lines.append("  and others")
        return "\n".join(lines)


def read_labelled(path: Path, wanted: Collection[str], *, topics: bool = False) -> LabelledFile:
    """The rows that have a text, and a label that means one of `wanted`."""
    file = LabelledFile(path, [], [], [])
    for item in _records(path, ("text", "label", "topic") if topics else ("text", "label")):
        if isinstance(item, Rejection):
            file.skipped.append(item)
        elif isinstance(row := _row(*item, wanted), Rejection):
            file.skipped.append(row)
        else:
            file.rows.append(row)
            file.topics.append(_field(item[1], "topic"))
    if not file.rows:
        raise InputError(
            f"{file.summary}\nEach row needs a `text`, and a `label` out of {', '.join(wanted)}."
        )
    return file


def read_texts(path: Path) -> list[str]:
    """Every text, simplified, whatever its label. A row that cannot be read is an error."""
    texts = []
    for item in _records(path, ("text",)):
        if isinstance(item, Rejection):
            raise InputError(f"{path}: {_describe(item)}. Mend or remove it.")
        if text := _field(item[1], "text"):
            texts.append(text)
    if not texts:
        raise InputError(f"{path}: no row has a `text`.")
    return texts


def _describe(rejection: Rejection) -> str:
    detail = f" ({rejection.detail})" if rejection.detail else ""
    return f"{rejection.item}: {rejection.reason}{detail}"


def _row(where: str, record: _Record, wanted: Collection[str]) -> tuple[str, str] | Rejection:
    text, name = _field(record, "text"), _field(record, "label").casefold().rstrip(".。")
    if not text:
        return Rejection(where, "no text")
    if not name:
        return Rejection(where, "no label")
    if name not in LABELS_BY_NAME:
        return Rejection(where, f"unknown label {excerpt(name)}")
    if LABELS_BY_NAME[name] not in wanted:
        return Rejection(where, f"the label {excerpt(name)} names no emotion")
    return text, LABELS_BY_NAME[name]


def _field(record: _Record, key: str) -> str:
    return simplify(read_text(record.get(key))).strip()


def _records(path: Path, keys: tuple[str, ...]) -> Iterator[tuple[str, _Record] | Rejection]:
    """The rows of every sheet or list that has a column for each key."""

    def judge(names: list[str]) -> Fit:
        known = sum(1 for key in keys if _columns_for(key, names))
        return Fit(known == len(keys), known)

    with tables_in(Input(path), judge) as tables:
        usable = [table for table in tables if judge(table.names).suffices and not table.hidden]
        if not usable:
            raise _lacking(path, keys, max((table.names for table in tables), key=len, default=[]))
        for table in usable:
            found = {key: _columns_for(key, table.names) for key in keys}
            if any(len(columns) > 1 for columns in found.values()):
                raise _lacking(path, keys, table.names)
            yield from _read(table, {key: columns[0] for key, columns in found.items()})


def _read(table: Table, columns: dict[str, str]) -> Iterator[tuple[str, _Record] | Rejection]:
    for item in table.rows():
        if isinstance(item, Rejection):
            yield item
            continue
        where = f"{table.place} {item[0]}"
        try:
            yield where, cells_of(read_json(item[1]), columns)
        except UnusableError:
            yield Rejection(where, "not a JSON object")


def _columns_for(key: str, names: list[str]) -> list[str]:
    """Those that have the best of the key's names."""
    spelled = by_plain_name(names)
    return next((spelled[name] for name in _NAMES[key] if name in spelled), [])


def _lacking(path: Path, keys: tuple[str, ...], names: list[str]) -> InputError:
    needed = " and one named ".join(f"`{key}`" for key in keys)
    return InputError(f"{path} needs one column named {needed}, and has {listed(names) or 'none'}.")
