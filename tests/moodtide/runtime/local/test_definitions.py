"""A disk that fills while a table is being defined."""

import resource
import sys

import pytest

from benchmarks.faults.processes import Server
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from schemas.errors import ServiceAwayError
from streams.store.clickhouse import ClickHouse
from tests.support.commands import eventually

QUOTA_BYTES = 40
CHANGES = [
    "ALTER TABLE kept.notes ADD COLUMN IF NOT EXISTS author String",
    "CREATE OR REPLACE VIEW kept.shown AS SELECT note FROM kept.notes WHERE note != ''",
    "ALTER TABLE kept.notes DELETE WHERE note = 'another' SETTINGS mutations_sync = 2",
    "CREATE TABLE IF NOT EXISTS kept.more (note String) ENGINE = MergeTree ORDER BY note",
    "CREATE DATABASE IF NOT EXISTS other",
]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
def test_a_definition_that_the_disk_cuts_short_is_undone_and_can_be_made_again(tmp_path):
    project = ProjectFolder.open(tmp_path)
    server = Server(project, "clickhouse")
    with connected(project, clickhouse=True) as settings:
        database = ClickHouse(settings.clickhouse).database("system")
        database.run("CREATE DATABASE kept")
        database.run("CREATE TABLE kept.notes (note String) ENGINE = MergeTree ORDER BY note")
        database.run("CREATE VIEW kept.shown AS SELECT note FROM kept.notes")
        database.run("INSERT INTO kept.notes SELECT 'one'")
        for change in CHANGES:
            pid = server.pid
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (QUOTA_BYTES, resource.RLIM_INFINITY))
            with pytest.raises(ServiceAwayError):
                database.run(change)
            eventually(lambda pid=pid: server.pid != pid)
            assert database.rows("SELECT note FROM kept.shown") == [("one",)]
            database.run(change)
        assert database.rows("SELECT * FROM kept.notes") == [("one", "")]
        assert database.rows("SELECT * FROM kept.more") == []
