"""Keeps the labels that are given one at a time, in a sheet that `moodtide audit` can read too.

The sheet holds no text, id or link, so `erase` has nothing to take out of it.
"""

import csv
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import msgspec

from moodtide.actions.auditing.drawing import DrawRequest, draw
from moodtide.actions.auditing.sheets import Sheet
from moodtide.atomic_write import replacing
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from streams.emotion.audit.samples import Sample, read_item
from streams.emotion.audit.sql import read_sample, texts_of

SKIPPED = "skipped"
_SEEDS_TRIED = 10  # a tiny watch may have no other sample, and she then goes on with one

_writing = Lock()


class Labelling(msgspec.Struct, frozen=True):
    sample: str
    watch: str
    documents: int  # that it was drawn from
    answers: list[str]  # for each item: an emotion, SKIPPED, or nothing yet
    changed_at: Moment


class Item(msgspec.Struct, frozen=True):
    """Nothing in it tells how the model read the document."""

    title: str
    text: str
    quoted: str


class _Line(NamedTuple):
    item: str
    answer: str
    time: int  # by which its document is found without a search


def begin(results: Results, watch: str, size: int) -> Labelling:
    """Draws what `moodtide audit` does. Each further sample of a watch takes the next seed."""
    first = len(labellings(results, watch))
    for seed in range(first, first + _SEEDS_TRIED):
        sample, keys = draw(results, DrawRequest(watch=watch, size=size, seed=seed))
        if not (path := _path(results, sample.name)).exists():
            break
    with _writing:
        if not path.exists():
            results.project.make_state_folder()
            drawn = zip(sample.items(), keys, strict=True)
            _write(path, [_Line(item, "", time) for item, (time, _) in drawn])
    return _labelling(results, sample)


def labellings(results: Results, watch: str) -> list[Labelling]:
    """The one that was last worked on comes first."""
    found = (_labelling(results, sample) for sample in _samples(results) if sample.watch == watch)
    return sorted(found, key=lambda one: one.changed_at, reverse=True)


def labelling(results: Results, name: str) -> Labelling:
    return _labelling(results, _sample(results, name))


def items(results: Results, name: str, places: range) -> list[Item | None]:
    """None for a document that has been erased since the draw."""
    marks, lines = _sample(results, name).marks, _read(_path(results, name))
    times = {marks[place]: lines[place].time for place in places if place < len(lines)}
    found = texts_of(results.generation.database, times)
    return [Item(*found[mark]) if mark in found else None for mark in times]


def answer(results: Results, name: str, answers: Mapping[int, str]) -> None:
    """Takes them by place."""
    path = _path(results, name)
    with _writing:
        lines = _read(path)
        for place, given in answers.items():
            if not 0 <= place < len(lines) or given not in (*EMOTIONS, SKIPPED):
                raise InputError(f"Item {place + 1} of this sample cannot take that label.")
            lines[place] = lines[place]._replace(answer=given)
        _write(path, lines)


def sheet_of(results: Results, name: str) -> Sheet:
    lines = enumerate(_read(path := _path(results, name)))
    rows = [(line.item, place, line.answer) for place, line in lines if line.answer in EMOTIONS]
    if not rows:
        raise InputError("No post of this sample is labelled yet.")
    return Sheet(Path(path.name), name, rows)


def discard(results: Results, name: str) -> None:
    """A correction that was made from it stays."""
    with _writing:
        _path(results, name).unlink(missing_ok=True)


def _labelling(results: Results, sample: Sample) -> Labelling:
    path = _path(results, sample.name)
    answers, changed_at = [line.answer for line in _read(path)], int(path.stat().st_mtime)
    return Labelling(
        sample.name, sample.watch, sample.documents, answers, results.moment(changed_at)
    )


def _samples(results: Results) -> Iterator[Sample]:
    for path in sorted(results.project.audits_folder.glob("s*.csv")):
        if sample := read_sample(results.generation.project, path.stem):
            yield sample


def _sample(results: Results, name: str) -> Sample:
    if not (sample := read_sample(results.generation.project, name)):
        raise _unknown()
    return sample


def _path(results: Results, name: str) -> Path:
    if read_item(f"{name}-1") != (name, 0):
        raise _unknown()
    return results.project.audits_folder / f"{name}.csv"


def _read(path: Path) -> list[_Line]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [
                _Line(row["item"], row["label"] or row["note"], int(row["time"]))
                for row in csv.DictReader(file)
            ]
    except FileNotFoundError:
        raise _unknown() from None


def _write(path: Path, lines: Sequence[_Line]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["item", "label", "note", "time"])
        for item, given, time in lines:
            writer.writerow([item, *(("", given) if given == SKIPPED else (given, "")), time])


def _unknown() -> InputError:
    return InputError("There is no such sample. It may have been discarded.")
