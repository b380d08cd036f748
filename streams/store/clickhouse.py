"""The connection to ClickHouse, and which of its failures are worth waiting out."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import clickhouse_connect
import msgspec
import numpy as np
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError, StreamFailureError
from clickhouse_connect.driver.httputil import get_pool_manager
from numpy.typing import NDArray
from urllib3 import PoolManager
from urllib3.exceptions import HTTPError

from schemas.errors import ServiceAwayError, ServiceError
from schemas.settings.project import ClickHouseSettings

# From ClickHouse's ErrorCodes.cpp.
_BUSY = {
    74,  # CANNOT_READ_FROM_FILE_DESCRIPTOR
    75,  # CANNOT_WRITE_TO_FILE_DESCRIPTOR
    76,  # CANNOT_OPEN_FILE
    94,  # CANNOT_FSYNC
    159,  # TIMEOUT_EXCEEDED
    201,  # QUOTA_EXCEEDED
    202,  # TOO_MANY_SIMULTANEOUS_QUERIES
    209,  # SOCKET_TIMEOUT
    210,  # NETWORK_ERROR
    236,  # ABORTED
    241,  # MEMORY_LIMIT_EXCEEDED
    242,  # TABLE_IS_READ_ONLY
    243,  # NOT_ENOUGH_SPACE
    252,  # TOO_MANY_PARTS
    394,  # QUERY_WAS_CANCELLED
    439,  # CANNOT_SCHEDULE_TASK
    1001,  # STD_EXCEPTION, which a full disk raises
}
_REFUSED = {
    164,  # READONLY
    192,  # UNKNOWN_USER
    193,  # WRONG_PASSWORD
    194,  # REQUIRED_PASSWORD
    497,  # ACCESS_DENIED
    516,  # AUTHENTICATION_FAILED
}
_WRITING = {
    "async_insert": 0,  # an offset is committed on the strength of the answer
    "input_format_json_named_tuples_as_objects": 0,
}
# A server takes 128 KB in one parameter, and quoting can double a text.
_PARAMETER_BYTES = 48_000

# The client logs this bare line about each failure that it also raises.
logging.getLogger("clickhouse_connect.driver._backend.http_sync").addFilter(
    lambda record: record.msg != "Unexpected Http Driver Exception"
)


class ClickHouse:
    """Connects when first used, and may be shared by threads."""

    def __init__(self, settings: ClickHouseSettings) -> None:
        self.settings = settings

    def database(self, name: str) -> "Database":
        return Database(self, name)

    @contextmanager
    def client(self) -> Iterator[Client]:
        """Raises `ServiceAwayError` when worth repeating, and `ServiceError` on a refusal."""
        where = f"ClickHouse at {self.settings.url}"
        try:
            yield self._client
        except (OperationalError, StreamFailureError, HTTPError, ConnectionError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise ServiceError(
                    f"{where} has a certificate that is not trusted, has expired or names another "
                    "host. For a private authority, set clickhouse.ca_file."
                ) from error
            raise ServiceAwayError(
                "ClickHouse", f"{where} does not answer: {_first_line(error)}"
            ) from error
        except DatabaseError as error:
            if error.code in _REFUSED:
                raise ServiceError(f"{where} refuses us: {_first_line(error)}") from error
            if error.code in _BUSY or (error.code is None and type(error) is DatabaseError):
                raise ServiceAwayError(
                    "ClickHouse", f"{where} cannot serve us: {_first_line(error)}"
                ) from error
            raise

    @cached_property
    def _pool(self) -> PoolManager:
        """Unlike the default one, it ignores http_proxy, which would be sent the password.

        The library keeps every pool for ever, so failed connections must not each make one.
        """
        pool: PoolManager = get_pool_manager(ca_cert=self.settings.ca_file or None)
        return pool

    @cached_property
    def _client(self) -> Client:
        address = urlsplit(self.settings.url)
        return clickhouse_connect.get_client(
            interface=address.scheme,
            host=address.netloc.removesuffix(f":{address.port}"),
            port=address.port or {"http": 80, "https": 443}[address.scheme],
            proxy_path=address.path.rstrip("/"),
            username=self.settings.username,
            password=self.settings.password.reveal(),
            pool_mgr=self._pool,
            autogenerate_session_id=False,
            compress=False,
            query_retries=0,
        )


@dataclass(frozen=True)
class Database:
    """Runs SQL in one database. Values go in as `{name:Type}` parameters, never as SQL text."""

    server: ClickHouse
    name: str

    def rows(self, sql: str, /, **parameters: object) -> Sequence[Sequence[Any]]:
        """Times come as Unix seconds, and tuples without their names."""
        with self.server.client() as client:
            return client.query(
                sql,
                _used(sql, parameters),
                settings={"database": self.name},
                query_formats={"DateTime": "int", "Tuple": "tuple"},
            ).result_rows

    def value(self, sql: str, /, **parameters: object) -> Any:
        ((value,),) = self.rows(sql, **parameters)
        return value

    def packed(self, sql: str, /, **parameters: object) -> bytes:
        """Rows of numbers, as little-endian bytes with nothing between them."""
        with self.server.client() as client:
            return client.raw_query(
                sql, _used(sql, parameters), {"database": self.name}, "RowBinary"
            )

    def blocks(self, sql: str, /, **parameters: object) -> bytes:
        """The answer for `native.read_columns`."""
        with self.server.client() as client:
            return client.raw_query(sql, _used(sql, parameters), {"database": self.name}, "Native")

    def run(self, sql: str, /, **parameters: object) -> None:
        with self.server.client() as client:
            client.command(sql, _used(sql, parameters), settings={"database": self.name})

    def insert(
        self, table: str, columns: Sequence[str], rows: Sequence[object], *, once: str = ""
    ) -> None:
        """Of all inserts with the same `once`, only the first counts."""
        if not rows:
            return
        settings = _WRITING | ({"insert_deduplication_token": once} if once else {})
        lines = msgspec.json.Encoder().encode_lines(rows)
        with self.server.client() as client:
            client.raw_insert(
                f"{self.name}.{table}", columns, lines, settings, fmt="JSONCompactEachRow"
            )

    def insert_blocks(self, table: str, blocks: Sequence[bytes]) -> None:
        """Takes what `native.block` makes."""
        if blocks:
            with self.server.client() as client:
                client.raw_insert(
                    f"{self.name}.{table}", None, b"".join(blocks), _WRITING, "Native"
                )


def in_parameters(texts: Iterable[str]) -> Iterator[list[str]]:
    """Cuts a long list into lists that each fit in a parameter."""
    group: list[str] = []
    size = 0
    for text in texts:
        length = len(text.encode()) + 4
        if group and size + length > _PARAMETER_BYTES:
            yield group
            group, size = [], 0
        group.append(text)
        size += length
    if group:
        yield group


def _used(sql: str, parameters: dict[str, object]) -> dict[str, object]:
    """Given parameters that the SQL has no place for, the client would format it with `%`."""
    return {name: value for name, value in parameters.items() if f"{{{name}:" in sql}


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:300]


def read_arrays(
    database: Database, sql: str, types: Sequence[str], /, **parameters: object
) -> Iterator[list[NDArray[Any]]]:
    """Yields each row's columns, which are all arrays of numbers. A string is one of `u1`."""
    packed, at = database.packed(sql, **parameters), 0
    while at < len(packed):
        row = []
        for of in types:
            length, at = _length_at(packed, at)
            # A view would be unaligned, and would keep the whole answer in memory.
            row.append(np.frombuffer(packed, of, length, at).copy())
            at += row[-1].nbytes
        yield row


def _length_at(packed: bytes, at: int) -> tuple[int, int]:
    """It comes seven bits a byte, the lowest first. Gives the place after it too."""
    length = shift = 0
    while True:
        byte, at = packed[at], at + 1
        length |= (byte & 0x7F) << shift
        if byte < 0x80:
            return length, at
        shift += 7
