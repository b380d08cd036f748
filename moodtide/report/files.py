"""The kinds of file that a report can become, and what such a file is called."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from moodtide.report.blocks import Report, shown
from moodtide.report.page import render

_LONGEST_SUBJECT = 40
_NOT_IN_A_NAME = re.compile(r'[\s\\/:*?"<>|%#~.]+')


class Format(NamedTuple):
    content_type: str
    write: Callable[[Report], bytes]


def _word(report: Report) -> bytes:
    from moodtide.report.word.document import write_word  # its libraries take long to load

    return write_word(report)


_HTML = Format("text/html; charset=utf-8", lambda report: render(report).encode())
_WORD = Format("application/vnd.openxmlformats-officedocument.wordprocessingml.document", _word)
FORMATS = {"html": _HTML, "htm": _HTML, "docx": _WORD}  # by suffix


def file_name(report: Report, suffix: str) -> str:
    """Its subject, what it is, and its first and last day. Any system can store it."""
    start, end = report.frame.span
    days = (datetime.fromtimestamp(time, report.frame.grid.zone) for time in (start, end - 1))
    subject = _NOT_IN_A_NAME.sub(" ", shown(report.subject))[:_LONGEST_SUBJECT].strip()
    dates = "_".join(dict.fromkeys(f"{day:%Y-%m-%d}" for day in days))
    return f"{report.say('head.title')} - {subject} - {dates}.{suffix}"
