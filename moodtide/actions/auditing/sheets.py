"""Reads the labels from a sample's sheet, however it has been sorted, added to or saved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from producers.importing.columns import listed
from producers.importing.formats import tables_in
from producers.importing.headings import by_plain_name
from producers.importing.inputs import Input
from producers.importing.tables import Fit, Table
from producers.sources.parsed import Rejection
from producers.sources.rows.pages import cells_of
from producers.sources.values import UnusableError, excerpt, read_json, read_text
from schemas.errors import InputError
from schemas.formats.folding import simplify
from streams.core.labels import EMOTIONS, LABELS_BY_NAME
from streams.emotion.audit.samples import Sample, read_item

_COLUMNS = ("item", "label")
_FAULTS_SHOWN = 8


class _Row(NamedTuple):
    where: str
    item: str
    label: str


@dataclass(frozen=True)
class Sheet:
    path: Path
    name: str  # the sample's
    rows: list[tuple[str, int, str]]  # of each labelled one: where it is, its place, its emotion

    def labels(self, sample: Sample) -> dict[int, str]:
        """By place among the sample's marks."""
        first: dict[int, tuple[str, str]] = {}
        faults = []
        for where, place, emotion in self.rows:
            there, other = first.setdefault(place, (where, emotion))
            if not 0 <= place < len(sample.marks):
                faults.append(f"{where}: the sample has no item {place + 1}")
            elif other != emotion:
                faults.append(f"{where}: it is labelled {emotion} here, and {other} in {there}")
        _refuse(self.path, faults, "Each item may have one label.")
        return {place: emotion for place, (_, emotion) in sorted(first.items())}


def read_sheet(path: Path, encoding: str | None = None) -> Sheet:
    first: dict[str, str] = {}  # where each sample is first met
    rows, unknown, unplaced = [], [], []
    for row in _rows(path, encoding):
        typed = simplify(row.label).strip().casefold().rstrip(".。")
        emotion = LABELS_BY_NAME.get(typed)
        if not (item := read_item(row.item)):
            if emotion:  # or else it is a note or a total
                unplaced.append(f"{row.where}: {excerpt(row.item)} is not an item of a sample")
        elif emotion and emotion in EMOTIONS:
            first.setdefault(item[0], row.where)
            rows.append((row.where, item[1], emotion))
        elif row.label.strip():
            unknown.append(f"{row.where}: {excerpt(row.label)} is not a label")
    _refuse(path, unplaced, "Keep the column `item` as it was drawn, and add no rows.")
    _refuse(path, unknown, f"Use {', '.join(EMOTIONS)} or their Chinese names, or leave it empty.")
    if not rows:
        raise InputError(f"{path} has no label yet. Fill in its column `label`, and save it.")
    (name, where), *others = first.items()
    strays = [f"{there}: it is of another sample than {where}" for _, there in others]
    _refuse(path, strays, "Keep each sample in a file of its own.")
    return Sheet(path, name, rows)


def _rows(path: Path, encoding: str | None) -> Iterator[_Row]:
    with tables_in(Input(path), _judge, encoding) as tables:
        usable = [table for table in tables if _judge(table.names).suffices and not table.hidden]
        if not usable:
            names = max((table.names for table in tables), key=_judge, default=[])
            raise InputError(
                f"{path} needs the columns `item` and `label` of a sheet that `moodtide audit` "
                f"drew, and has {listed(names) or 'none'}."
            )
        for table in usable:
            yield from _read(path, table)


def _judge(names: list[str]) -> Fit:
    known = len(by_plain_name(names).keys() & _COLUMNS)
    return Fit(known == len(_COLUMNS), known)


def _read(path: Path, table: Table) -> Iterator[_Row]:
    spelled = by_plain_name(table.names)
    for key in _COLUMNS:
        if len(spelled[key]) > 1:
            raise InputError(f"{path} has several columns named `{key}`. Rename all but one.")
    columns, faults = {key: spelled[key][0] for key in _COLUMNS}, []
    for row in table.rows():
        if isinstance(row, Rejection):
            faults.append(f"{row.item}: {row.reason} ({row.detail})")
            continue
        where = f"{table.place} {row[0]}"
        try:
            cells = cells_of(read_json(row[1]), columns)
        except UnusableError:
            faults.append(f"{where}: not a JSON object")
        else:
            yield _Row(where, *(read_text(cells.get(key)) for key in _COLUMNS))
    _refuse(path, faults, "A row that cannot be read may hold a label.")


def _refuse(path: Path, faults: Sequence[str], remedy: str) -> None:
    if faults:
        more = [f"and {len(faults) - _FAULTS_SHOWN:,} more"] if faults[_FAULTS_SHOWN:] else []
        lines = "".join(f"  {fault}\n" for fault in (*faults[:_FAULTS_SHOWN], *more))
        raise InputError(f"Cannot use {path}:\n{lines}{remedy}")
