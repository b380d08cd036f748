import sqlite3
from contextlib import closing

import pytest

from producers.scheduler.frontier_file import open_frontier
from schemas.errors import InputError


def test_a_frontier_has_one_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr(f"{open_frontier.__module__}.LOCK_WAIT_SECONDS", 0)
    with (
        open_frontier(tmp_path / "frontier.sqlite"),
        pytest.raises(InputError, match="Another scheduler"),
    ):
        open_frontier(tmp_path / "frontier.sqlite").__enter__()


def test_a_frontier_of_another_version_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "later")) as later:
        later.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="another version"):
        open_frontier(tmp_path / "later").__enter__()


def test_a_damaged_frontier_names_the_remedy(tmp_path):
    (tmp_path / "damaged").write_text("not a database" * 100)
    with pytest.raises(InputError, match="Move it away"):
        open_frontier(tmp_path / "damaged").__enter__()
