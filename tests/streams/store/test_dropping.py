import pytest
from clickhouse_connect.driver.exceptions import DatabaseError

from tests.support.bench import Bench, imported
from tests.support.invented import START, post


def test_a_generation_is_dropped_however_large_its_tables_are(shared_clickhouse):
    bench = Bench(shared_clickhouse)
    bench.write(imported([post(START, "你好")]))
    project, name = bench.catalogue.database, bench.database.name
    with project.server.client() as client:
        client.set_client_setting("max_table_size_to_drop", 1)  # in place of 50 GB
    with pytest.raises(DatabaseError, match="359"):
        project.run(f"DROP TABLE {name}.copies")
    bench.catalogue.drop(bench.generation)
    assert not project.value(f"EXISTS DATABASE {name}")
