"""ClickHouse's HTTP interface: how a request gives its statement, and how an error is worded."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Self


class Code(IntEnum):
    """The ClickHouse error codes that the front raises by itself."""

    NOT_IMPLEMENTED = 48
    SYNTAX_ERROR = 62
    NOT_ENOUGH_SPACE = 243
    AUTHENTICATION_FAILED = 516
    UNKNOWN_EXCEPTION = 1002


class QueryError(Exception):
    def __init__(self, message: str) -> None:
        found = re.search(r"Code: (\d+)\..*", message, re.DOTALL)
        super().__init__(found[0] if found else message)
        self.code = int(found[1]) if found else Code.UNKNOWN_EXCEPTION.value

    @classmethod
    def of(cls, code: Code, problem: str) -> Self:
        return cls(f"Code: {code.value}. DB::Exception: {problem} ({code.name})")


# Arguments that steer the transport. All others are settings or query parameters.
_TRANSPORT = {
    "buffer_size",
    "client_protocol_version",
    "database",
    "default_format",
    "query",
    "query_id",
    "quota_key",
    "wait_end_of_query",
}
_COMMENT = rb"--[^\n]*+|/\*.*?\*/"
_QUOTED = rb"""'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`|"(?:[^"\\]|\\.)*+"|""" + _COMMENT
_START = re.compile(rb"(?>\s|" + _COMMENT + rb")*+(?=[A-Za-z(])", re.DOTALL)
_WORD = re.compile(rb"[A-Za-z]+")
# An INSERT up to its data. One that reads from a query or lists values has none.
_INSERT = re.compile(
    rb"(?P<sql>INSERT\s+INTO\b(?>" + _QUOTED + rb"|(?!\b(?:SELECT|VALUES)\b).)*?)"
    rb"\bFORMAT\s+(?P<format>\w+)[ \t]*(?:\r?\n|\Z)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Statement:
    sql: bytes
    format: str  # of the data if there is any, else of the answer where the SQL names none
    data: bytes | None
    database: str
    settings: dict[str, str]
    parameters: dict[str, str]

    @property
    def verb(self) -> str:
        """Its first word, in capitals."""
        start = _START.match(self.sql)
        word = start and _WORD.match(self.sql, start.end())
        return word[0].decode().upper() if word else ""


def read_statement(arguments: Mapping[str, str], body: bytes) -> Statement:
    """`arguments` are the URL's and the form's. The body continues the `query` among them."""
    sql, data = body, None
    if query := arguments.get("query"):
        sql = query.encode() + b"\n" + body
    # chDB would take this for an empty query, and report success.
    if not (start := _START.match(sql)):
        raise QueryError.of(Code.SYNTAX_ERROR, "The request holds no SQL statement.")
    data_format = arguments.get("default_format", "TabSeparated")
    if insert := _INSERT.match(sql, start.end()):
        sql, data_format, data = insert["sql"], insert["format"].decode(), sql[insert.end() :]
    settings, parameters = {}, {}
    for name, value in arguments.items():
        if name.startswith("param_"):
            parameters[name.removeprefix("param_")] = value
        elif name not in _TRANSPORT:
            settings[name] = value
    return Statement(sql, data_format, data, arguments.get("database", ""), settings, parameters)
