"""Passes on the warnings of the worker's libraries, a few lines at a time.

While a broker is away, aiokafka alone logs dozens of errors a second.
"""

import logging
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from schemas.settings.project import ClickHouseSettings, KafkaSettings
from schemas.settings.web import is_loopback

LIBRARIES = ("aiokafka", "faust", "mode", "clickhouse_connect", "urllib3")
MOST_LINES = 3  # of each level in any one period, and no two of a kind
PERIOD_SECONDS = 120
_LONGEST_LINE = 300

# These tell of no trouble: workers come and go, and a new cluster has yet to name a coordinator.
_ROUTINE = (
    "[Rr]ebalanc|IllegalGeneration|not assigned|No partitions|CoordinatorNotAvailable"
    "|Marking the coordinator dead|re-joining group"  # which follow a line that gives the cause
)
_CLEAR_LOGIN = "password in the clear"  # which is harmless where it never leaves the machine

log = logging.getLogger(__name__)


def limit_library_logs(kafka: KafkaSettings, clickhouse: ClickHouseSettings) -> None:
    hosts = (urlsplit(f"//{server.strip()}").hostname for server in kafka.servers.split(","))
    local = all(is_loopback(host or "") for host in hosts)
    handler = _FewLines(
        routine=f"{_ROUTINE}|{_CLEAR_LOGIN}" if local else _ROUTINE,
        secrets=[kafka.password.reveal(), clickhouse.password.reveal()],
    )
    for library in map(logging.getLogger, LIBRARIES):
        library.handlers, library.propagate = [handler], False


class _FewLines(logging.Handler):
    """Logs a library's record again as one line of ours, without its traceback."""

    def __init__(self, routine: str, secrets: Sequence[str]) -> None:
        super().__init__(logging.WARNING)
        self._routine = re.compile(routine)
        self._secrets = list(filter(None, secrets))
        self._shown_at: dict[tuple[int, str], float] = {}  # by level and unformatted message
        self._held_back = 0

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._pass_on(record)
        except Exception:  # or a library's malformed line would be raised inside the library
            self.handleError(record)

    def _pass_on(self, record: logging.LogRecord) -> None:
        text, kind = record.getMessage(), (record.levelno, str(record.msg))
        if self._routine.search(text):
            return
        since = record.created - PERIOD_SECONDS
        self._shown_at = {shown: at for shown, at in self._shown_at.items() if at > since}
        of_its_level = sum(level == record.levelno for level, _ in self._shown_at)
        if kind in self._shown_at or of_its_level >= MOST_LINES:
            self._held_back += 1
            return
        if record.exc_info and record.exc_info[1]:
            text += f" ({record.exc_info[1]!r})"
        for secret in self._secrets:
            text = text.replace(secret, "redacted")
        library, line = record.name.partition(".")[0], " ".join(text.split())[:_LONGEST_LINE]
        note = f" (after {self._held_back:,} more that are not shown)" if self._held_back else ""
        log.log(record.levelno, "%s: %s%s", library, line, note)
        self._shown_at[kind], self._held_back = record.created, 0
