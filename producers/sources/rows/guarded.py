"""Parses imported rows in a sandbox, where a row that crashes or hangs the parser costs itself."""

from collections.abc import Callable
from threading import Event
from zoneinfo import ZoneInfo

from msgspec import msgpack

from producers.sources.dates import LATEST
from producers.sources.parsed import Parsed, Rejection
from producers.sources.rows.pages import parse_rows, single_rows
from producers.sources.sandbox.deadline import Allow, seconds_for
from producers.sources.sandbox.faults import Fault
from producers.sources.sandbox.parent import Sandbox
from producers.sources.sandbox.sifting import (
    MOST_IN_A_ROW,
    EveryPageFailsError,
    check_specimen,
    sift,
)
from schemas.messages.pages import ImportedPage

Question = tuple[ImportedPage, ZoneInfo, int]

SPECIMEN = ImportedPage(
    source="specimen",
    file="specimen.jsonl",
    run="specimen",
    columns={"text": "text", "posted_at": "posted_at"},
    lines=[1],
    body='{"text": "新馆今天开放，大家都很高兴。", "posted_at": "2025-03-01 12:00"}'.encode(),
)

_decode = msgpack.Decoder(Parsed).decode


class GuardedParser:
    def __init__(self) -> None:
        self._sandbox = Sandbox(_make, Event())
        self._bad_pages = 0  # in a row

    def parse(self, page: ImportedPage, zone: ZoneInfo, latest: int = LATEST) -> Parsed:
        """As `parse_rows`. A bad row is rejected for a crash or a hang, with its traceback."""
        answer = self._sandbox.call((page, zone, latest))
        if not isinstance(answer, Fault):
            self._bad_pages = 0
            return _decode(answer)
        check_specimen(self._sandbox, (SPECIMEN, zone, LATEST))
        rows = single_rows(page)
        questions = [(row, zone, latest) for _, row in rows]
        answers = sift(self._sandbox, questions, lambda one: _decode(one).documents)
        self._bad_pages = 0 if answers else self._bad_pages + 1
        if self._bad_pages > MOST_IN_A_ROW:
            raise EveryPageFailsError(
                f"Every row of more than {MOST_IN_A_ROW} pages fails, which looks like a bug: "
                f"{answer.summary}\n{answer.traceback}"
            )
        together = Parsed()
        for (item, _), one in zip(rows, answers or [answer] * len(rows), strict=True):
            if isinstance(one, Fault):
                together.rejections.append(Rejection(item, one.reason, one.detail))
            else:
                parsed = _decode(one)
                together.documents.extend(parsed.documents)
                together.rejections.extend(parsed.rejections)
        return together

    def close(self) -> None:
        self._sandbox.close()


def _make() -> Callable[[Question, Allow], bytes]:
    def parse_in_time(question: Question, allow: Allow) -> bytes:
        allow(seconds_for(len(question[0].body)))
        return msgpack.encode(parse_rows(*question))  # which is much quicker than pickling

    return parse_in_time
