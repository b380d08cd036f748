"""The local ClickHouse, through the client that also talks to a real server."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import UTC, datetime
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from clickhouse_connect.driver.exceptions import DatabaseError

from moodtide.runtime.local.front import CONCURRENT_QUERIES
from tests.moodtide.runtime.local.support import clickhouse_client
from tests.support.commands import eventually


@pytest.fixture
def client(clickhouse):
    with clickhouse_client(clickhouse) as setup:
        setup.command(f"CREATE DATABASE {clickhouse.database}")
    with clickhouse_client(clickhouse, database=clickhouse.database) as client:
        client.command("CREATE TABLE t (n UInt64, `values` String) ENGINE MergeTree ORDER BY n")
        yield client


def rows(client, sql, parameters=None, **settings):
    return client.query(sql, parameters, settings).result_rows


def test_an_insert_of_many_blocks_comes_back_unchanged(client):
    numbers = list(range(100_000))
    texts = [f"{n} FORMAT CSV\n\0{'舆情' * 40}" for n in numbers]
    client.insert("t", [numbers, texts], column_oriented=True)
    assert client.query("SELECT * FROM t ORDER BY n").result_columns == [numbers, texts]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("INSERT INTO t VALUES (1, 'a FORMAT CSV\n')", (1, "a FORMAT CSV\n")),
        ("INSERT INTO t SELECT 2, 'b'", (2, "b")),
        ("-- why\n/* FORMAT CSV\n */ insert into t format TSV\n3\tc", (3, "c")),
    ],
)
def test_every_form_of_insert_is_visible_at_once(client, sql, expected):
    client.command(sql)
    assert rows(client, "SELECT * FROM t") == [expected]


def test_settings_apply_to_the_data_of_an_insert(client):
    row = b'{"n": 1, "values": "a", "unknown": 0}'
    for skipping, outcome in [(0, pytest.raises(DatabaseError, match="117")), (1, nullcontext())]:
        with outcome:
            settings = {"input_format_skip_unknown_fields": skipping}
            client.raw_insert("t", insert_block=row, settings=settings, fmt="JSONEachRow")
    assert rows(client, "SELECT * FROM t") == [(1, "a")]


def test_a_torn_insert_is_an_error(client):
    client.insert("t", [[1, "whole"]])
    block = client.raw_query("SELECT * FROM t", fmt="Native")
    with pytest.raises(DatabaseError, match=r"code: 3[23]"):
        client.raw_insert("t", insert_block=block[:-2], fmt="Native")
    assert rows(client, "SELECT count() FROM t") == [(1,)]


def test_a_compressed_insert_is_refused_and_not_dropped(client, clickhouse):
    with (
        clickhouse_client(clickhouse, database=clickhouse.database, compress="lz4") as compressing,
        pytest.raises(DatabaseError, match="no compressed data"),
    ):
        compressing.insert("t", [[1, "a"]])


def test_inserts_reach_the_disk_before_they_are_acknowledged(client):
    client.insert("t", [[1, "a"]])
    syncs = "SELECT sum(value) FROM system.events WHERE event = 'FileSync'"
    before = client.command(syncs)
    client.insert("t", [[2, "b"]])
    assert client.command(syncs) > before


@pytest.mark.parametrize("in_a_form", [False, True])
def test_text_in_parameters_stays_text(clickhouse, in_a_form):
    with clickhouse_client(clickhouse, form_encode_query_params=in_a_form) as client:
        for text in ("", "\\N", "NULL", " 舆情 བོད 😀", "'); --\\\r\n\t\0`\"%s%20{x}&+;"):
            parameters = {"one": text, "many": [text, text]}
            answer = rows(client, "SELECT {one:String}, {many:Array(String)}", parameters)
            assert answer == [(text, [text, text])]


def test_long_array_parameters(client):
    numbers = list(range(10**9, 10**9 + 10_000))
    client.command("INSERT INTO t SELECT arrayJoin({ns:Array(UInt64)}), ''", {"ns": numbers})
    wanted = {"ns": list(range(10**9 - 100_000, 10**9 + 7))}
    assert rows(client, "SELECT count() FROM t WHERE n IN {ns:Array(UInt64)}", wanted) == [(7,)]


def test_times_keep_their_moment(client):
    moment = datetime(2026, 8, 19, 16, tzinfo=UTC)
    sql = "SELECT toUnixTimestamp({at:DateTime('UTC')} AS t), toDateTime64(t, 3, 'Asia/Shanghai')"
    assert rows(client, sql, {"at": moment}) == [(moment.timestamp(), moment)]


def test_settings_and_the_database_last_for_one_query(client, clickhouse):
    sql = "SELECT getSetting('max_block_size'), getSetting('readonly'), currentDatabase()"
    with clickhouse_client(clickhouse) as other:
        untouched = rows(other, sql)
        for _ in range(2 * CONCURRENT_QUERIES):
            assert rows(client, sql, max_block_size=7, readonly=1) == [(7, 1, clickhouse.database)]
            client.command("SET max_block_size = 9")
            rows(other, "SELECT 1 SETTINGS max_block_size = 11")
            other.raw_query("SELECT 1 FORMAT JSON")
            assert rows(other, sql) == untouched
            assert other.raw_query("SELECT 1") == b"1\n"


@pytest.mark.parametrize(
    ("sql", "settings", "code"),
    [
        ("SELEKT 1 2", {}, 62),
        ("？", {}, 62),
        ("SELECT * FROM absent", {}, 60),
        ("SELECT * FROM absent.t", {}, 81),
        ("INSERT INTO absent FORMAT TSV\n1", {}, 60),
        ("DROP TABLE t", {"readonly": 1}, 164),
        ("SELECT throwIf(number = 200000) FROM numbers(300000)", {}, 395),
        ("SELECT toUInt8(unhex('FFFE'))", {}, 6),
        ("SELECT count() FROM system.numbers", {"max_execution_time": 0.05}, 159),
    ],
)
def test_errors_carry_their_codes(client, sql, settings, code):
    with pytest.raises(DatabaseError, match=f"code: {code},"):
        client.command(sql, settings=settings)
    assert rows(client, "SELECT count() FROM t") == [(0,)]


def test_a_long_query_holds_up_no_other(client, clickhouse):
    mark = {"mark": clickhouse.database}
    running = "Settings['log_comment'] = {mark:String}"
    with ThreadPoolExecutor() as pool:
        long_query = pool.submit(
            rows,
            client,
            "SELECT sleepEachRow(0.01) FROM numbers(9000)",
            max_block_size=1,
            log_comment=clickhouse.database,
        )
        eventually(lambda: rows(client, f"SELECT 1 FROM system.processes WHERE {running}", mark))
        client.command(f"KILL QUERY WHERE {running}", mark)
        with pytest.raises(DatabaseError, match="code: 394"):
            long_query.result()


def test_more_clients_than_threads_each_get_their_own_answer(client):
    def write_and_read(n):
        client.insert("t", [[n, str(n)]])
        sql = "SELECT `values`, getSetting('max_block_size') FROM t WHERE n = {n:UInt64}"
        return rows(client, sql, {"n": n}, max_block_size=n)

    with ThreadPoolExecutor(2 * CONCURRENT_QUERIES) as pool:
        answers = list(pool.map(write_and_read, range(1, 65)))
    assert answers == [[(str(n), n)] for n in range(1, 65)]


def test_only_ping_needs_no_password(clickhouse):
    web = build_opener(ProxyHandler({}))
    with web.open(f"{clickhouse.url}/ping") as answer:
        assert answer.read() == b"Ok.\n"
    with pytest.raises(HTTPError, match="403"):
        web.open(f"{clickhouse.url}/?query=SELECT+1")
