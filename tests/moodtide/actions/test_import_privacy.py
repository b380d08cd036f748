"""What an import leaves on disk, and how `--undo` finds it without its path."""

import re
from pathlib import Path

import cramjam
import pytest

from moodtide.actions.importing.undoing import runs_listed, runs_of
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from producers.importing.names import label_of, new_run
from schemas.errors import InputError
from streams.store.clickhouse import ClickHouse
from streams.store.imports import Import
from tests.support.commands import Moodtide, write_rows

PHONE, FOLDER, USED = "13800138000", "secret-client", "a-text-that-is-used"


def kafka_batches(segment):
    """A batch has its length at byte 8, its codec at 22, and its records from 61."""
    while len(segment) > 61 and (length := int.from_bytes(segment[8:12])):
        batch, segment = segment[: 12 + length], segment[12 + length :]
        unpack = {0: bytes, 4: cramjam.zstd.decompress}[batch[22] & 7]
        yield bytes(unpack(batch[61:]))


def every_row(clickhouse):
    """The engine's files are compressed too, so it reads them out."""
    system = ClickHouse(clickhouse).database("system")
    tables = system.rows("SELECT database, name FROM tables WHERE engine LIKE '%MergeTree'")
    select = "SELECT formatRow('TSV', *) FROM `{}`.`{}`"
    return repr([system.rows(select.format(*table)) for table in tables]).encode()


def test_no_file_of_the_project_holds_an_unused_column_or_the_folder(tmp_path):
    moodtide = Moodtide(tmp_path)
    row = {"posted_at": "2025-03-01", "text": USED * 9, "phone": PHONE, "user": {"tel": PHONE}}
    row["retweeted_status"] = {"text": "原文", "user": {"tel": PHONE}}
    (tmp_path / FOLDER).mkdir()
    path = write_rows(
        tmp_path / FOLDER / "posts.jsonl", [row, row | {"posted_at": "soon"}, [PHONE]]
    )
    with path.open("a") as file:
        file.write(f'{{"phone": "{PHONE}", "text": \n')
    with connected(ProjectFolder.open(tmp_path), clickhouse=True) as settings:
        assert "1 stored, 0 repeated, 3 rejected" in moodtide("import", path).stderr
        tables = every_row(settings.clickhouse)
    state = tmp_path / ".moodtide"
    log = b"".join(
        batch for one in state.rglob("0*.log") for batch in kafka_batches(one.read_bytes())
    )
    for kept in (log, tables):
        assert USED.encode() * 9 in kept
        assert b"posts.jsonl" in kept
        assert b"unreadable date" in kept
    files = {str(one): one.read_bytes() for one in state.rglob("*") if one.is_file()}
    for name, content in (files | {"log": log, "tables": tables}).items():
        assert (name, PHONE.encode() in content, FOLDER.encode() in content) == (name, False, False)
    assert PHONE not in (tmp_path / "rejected/posts.rejected.csv").read_text("utf-8")


DEEP = "d/" * 30 + "a.csv"
PATHS = ["a.csv", "old/a.csv", "a.csv", "old/er/b.csv", "~/x/a.csv", "-", "/data/a.csv", DEEP]
IMPORTS = [Import(Path(path).name, new_run(path), 0) for path in PATHS]
IMPORTS.append(Import("old/a.csv", "f" * 32, 0))  # as it was when the log held paths


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        *(("a.csv", "02"), ("old/a.csv", "18"), ("old", "138"), ("old/er", "3"), (".", "012378")),
        *(("~/x/a.csv", "4"), ("-", "5"), ("/data", "6"), (DEEP, "7"), ("d/d", "7")),
    ],
)
def test_undo_tells_apart_files_that_share_a_name(tmp_path, monkeypatch, typed, found):
    monkeypatch.chdir(tmp_path)
    assert runs_of(Path(typed), tmp_path, IMPORTS, ()) == {IMPORTS[int(at)].run for at in found}
    assert all(len(one.run) <= 100 for one in IMPORTS)  # as much as a dead letter keeps


def test_the_page_undoes_an_early_import_apart_from_a_later_one_of_its_path():
    assert runs_listed("old/a.csv", IMPORTS) == {IMPORTS[8].run}
    assert runs_listed(label_of("a.csv", IMPORTS[0].run), IMPORTS) == {
        IMPORTS[0].run,
        IMPORTS[2].run,
    }


def test_a_file_whose_path_is_forgotten_is_named_as_the_message_lists_it(tmp_path):
    with pytest.raises(InputError, match="never imported") as caught:
        runs_of(tmp_path / "b.csv", tmp_path, IMPORTS, ())
    label = re.search(r"b\.csv@[\w-]+", str(caught.value))[0]
    assert runs_of(Path(label), tmp_path, IMPORTS, ()) == {IMPORTS[3].run}
