"""A row that crashes or hangs the parser costs an import that row."""

import csv

import pytest

from moodtide.actions.importing.files import preview
from moodtide.actions.importing.tally import Tally
from producers.importing.files import ImportFile
from producers.sources.sandbox.sifting import EveryPageFailsError
from tests.support.poison import poisoned
from tests.support.samples import BEIJING

LONG = pytest.mark.long


@pytest.fixture
def tally_of(tmp_path, monkeypatch):
    poisoned(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "planted")
    monkeypatch.setenv("POISON_ROWS", "1")

    def tally_of(texts, ending=",1"):
        rows = [f"2025-03-01,第{n}条 {text}{ending}\n" for n, text in enumerate(texts)]
        (path := tmp_path / "rows.csv").write_text("".join(["posted_at,text,likes\n", *rows]))
        tally = Tally(ImportFile(path), tmp_path / "rejected", BEIJING)
        preview([tally], lambda _: None)
        return tally

    return tally_of


@pytest.mark.parametrize(
    ("bug", "reason", "ending"),
    [
        ("segfault", "crash", ",1"),
        pytest.param("segfault", "crash", "", marks=LONG),  # a short row is parsed sooner
        pytest.param("spin", "hang", ",1", marks=LONG),
    ],
)
def test_the_other_rows_are_read(tally_of, bug, reason, ending):
    tally = tally_of(["", f"POISON-{bug}", ""], ending)
    assert (tally.read, tally.stored, tally.repeated, tally.rejected) == (3, 2, 0, {reason: 1})
    with tally.listing.path.open(encoding="utf-8-sig") as stream:
        (listed,) = csv.DictReader(stream)
    assert listed["line"] == "3"
    assert "in set_off" in listed["detail"]


def test_a_long_run_of_bad_rows_costs_no_other(tally_of):
    tally = tally_of(["POISON-raise"] * 50 + [""] * 50)
    assert (tally.stored, tally.rejected) == (50, {"crash": 50})


@LONG
def test_a_bug_that_fails_every_row_stops_the_import(tally_of, monkeypatch):
    monkeypatch.setenv("POISON_EVERYTHING", "1")
    with pytest.raises(EveryPageFailsError, match="known to be good"):
        tally_of([""])
