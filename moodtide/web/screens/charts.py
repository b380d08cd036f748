"""A chart's figures as a file, written as `moodtide export` writes one."""

import asyncio
from io import BytesIO
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec
from aiohttp import web

from moodtide.export.table import Table
from moodtide.export.text_formats import write_csv
from moodtide.web.guards import refusal
from moodtide.web.workbench import Download, Form, Workbench, reads
from schemas.errors import InputError
from schemas.formats.cells import guard

MOST_BYTES = 8 * 1024 * 1024  # the longest chart has about a tenth of this
Value = str | int | float | bool | None


class Sheet(Form, frozen=True):
    columns: Annotated[list[str], msgspec.Meta(max_length=500)]
    rows: list[list[Value | list[Value]]]


@reads
async def data(_: Workbench, request: web.Request) -> Download | web.Response:
    """It reads its own body, which may be far longer than a form's."""
    if request.content_length is None or request.content_length > MOST_BYTES:
        return refusal(413, f"A chart's data may have {MOST_BYTES // 1024**2} MB.")
    body = await asyncio.to_thread(_as_csv, await request.content.read())
    return Download("chart.csv", "text/csv; charset=utf-8", body)


def _as_csv(body: bytes) -> bytes:
    try:
        sheet = msgspec.json.decode(body, type=Sheet)
        columns = [guard(name) for name in sheet.columns]  # one may be a watch's name
        rows = [dict(zip(columns, row, strict=True)) for row in sheet.rows]
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"The form cannot be read: {error}") from error
    file = BytesIO()
    write_csv(Table("", dict.fromkeys(columns, object), rows, ZoneInfo("UTC")), file)
    return file.getvalue()
