"""The libraries' warnings are shown, but not in a flood and not with a secret."""

import logging

import pytest
from msgspec.structs import replace

from schemas.settings.fields import Secret
from schemas.settings.project import ClickHouseSettings, KafkaSettings
from streams.agents.library_logs import LIBRARIES, PERIOD_SECONDS, limit_library_logs

KAFKA = KafkaSettings(servers="127.0.0.1:9092", password=Secret("hunter2"))
library = logging.getLogger("aiokafka.conn")


@pytest.fixture(autouse=True)
def _limited(monkeypatch):
    for logger in map(logging.getLogger, LIBRARIES):
        monkeypatch.setattr(logger, "handlers", [])
        monkeypatch.setattr(logger, "propagate", True)
    limit_library_logs(KAFKA, ClickHouseSettings())


def shown(caplog):
    """pytest listens to the libraries' own loggers too, though they pass nothing on."""
    ours = (record for record in caplog.records if record.name.startswith("streams."))
    return list(map(logging.Formatter().format, ours))


def test_an_outage_takes_a_few_lines_in_each_period(caplog):
    for second in range(PERIOD_SECONDS + 1):
        for kind in "abcd":
            record = library.makeRecord(
                library.name, logging.ERROR, "", 0, f"{kind} %d", (second,), None
            )
            record.created = second
            library.handle(record)
    assert shown(caplog) == [
        *("aiokafka: a 0", "aiokafka: b 0", "aiokafka: c 0"),
        "aiokafka: a 120 (after 477 more that are not shown)",
        *("aiokafka: b 120", "aiokafka: c 120"),
    ]


def test_warnings_do_not_crowd_out_the_error_of_an_expelled_worker(caplog):
    for kind in "abcd":
        library.warning(kind)
    library.error("OffsetCommit failed (%s), will rejoin", "UnknownMemberIdError")
    assert "UnknownMemberIdError" in shown(caplog)[-1]


def test_a_line_has_no_traceback_and_no_password(caplog):
    library.error("Login failed:\n%s", "hunter2", exc_info=ValueError("not hunter2"))
    assert shown(caplog) == ["aiokafka: Login failed: redacted (ValueError('not redacted'))"]


@pytest.mark.parametrize(
    ("servers", "lines"), [("127.0.0.1:1, [::1]:2", 0), ("localhost:1,kafka.example:2", 1)]
)
def test_a_login_in_the_clear_is_told_once_unless_it_stays_on_the_machine(caplog, servers, lines):
    limit_library_logs(replace(KAFKA, servers=servers), ClickHouseSettings())
    for _ in range(12):
        library.warning("Sending username and password in the clear")
    assert len(shown(caplog)) == lines
