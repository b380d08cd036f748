"""Errors in the form that a ClickHouse server gives them."""

import re
from enum import IntEnum
from typing import Self


class Code(IntEnum):
    """Those of ClickHouse's error codes that do not come from the engine."""

    NOT_IMPLEMENTED = 48
    SYNTAX_ERROR = 62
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
