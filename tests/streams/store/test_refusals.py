"""An offset is committed on the strength of an insert's answer, so a refusal must be heard."""

import pytest

from schemas.errors import ServiceAwayError
from streams.store.clickhouse import ClickHouse


@pytest.mark.parametrize(
    "limit", ["parts_to_throw_insert = 1", f"min_free_disk_bytes_to_perform_insert = {2**60}"]
)
def test_rows_that_a_table_refuses_are_not_taken_for_stored(clickhouse, limit):
    server = ClickHouse(clickhouse)
    server.database("system").run(f"CREATE DATABASE {clickhouse.database}")
    database = server.database(clickhouse.database)
    database.run("CREATE TABLE t (text String) ENGINE = MergeTree ORDER BY text")
    database.insert("t", ["text"], [["a;\n-- {b:String}"]])
    database.run(f"ALTER TABLE t MODIFY SETTING {limit}")
    with pytest.raises(ServiceAwayError):
        database.insert("t", ["text"], [["refused"]])
    assert database.rows("SELECT text FROM t") == [("a;\n-- {b:String}",)]
