"""Adding a query is one new file."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from moodtide.queries import catalog
from tests import ROOT
from tests.support.bench import Asker

NEW_QUERY = '''
"""List the days with many documents."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

from moodtide.queries.catalog.trend import trend
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request


class BusyRequest(Request, frozen=True, kw_only=True):
    at_least: Annotated[int, Meta(description="The fewest documents.")] = 1


class BusyRow(Row, frozen=True, kw_only=True):
    day: datetime
    documents: int


@query(BusyRequest, BusyRow)
def busy(results, request):
    days = trend(results, Request.like(request, every="1d")).rows
    rows = [BusyRow(day=one.time, documents=one.documents) for one in days]
    return Answer(BusyRow, [row for row in rows if row.documents >= request.at_least])
'''

EVERY_FRONT_END = """
import asyncio, json, sys
from click.testing import CliRunner
from mcp import Client
import moodtide
from moodtide.cli import main
from moodtide.mcp.server import tool_server
from moodtide.project import ProjectFolder
from tests.moodtide.web.api_client import served

def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False).stdout

async def call(name, **arguments):
    with tool_server(None) as server:
        async with Client(server) as client:
            return (await client.call_tool(name, arguments)).structured_content

least, folder = int(sys.argv[1]), ProjectFolder.open()
with served(folder.folder, folder.settings.clickhouse) as api:
    found = {
        "help": run("--help"),
        "table": run("busy", "--at-least", str(least)),
        "lines": run("busy", "--at-least", str(least), "--format", "jsonl").splitlines(),
        "python": moodtide.Project().busy(at_least=least),
        "http": api("busy", at_least=least),  # which holds the reply to its OpenAPI schema
        "mcp": asyncio.run(call("busy", at_least=least)),
        "refusal": api("busy", at_least="many", status=400)["error"],
    }
print(json.dumps(found, default=lambda time: time.isoformat()))
"""


def test_one_new_file_is_a_command_a_method_a_path_and_a_tool(stored_project, tmp_path):
    ask = Asker(stored_project, tmp_path)
    days = [(row["time"], row["documents"]) for row in ask.rows("trend", "--every", "1d")]
    least = max(documents for _, documents in days)
    expected = [{"day": day, "documents": n} for day, n in days if n == least]
    package = shutil.copytree(ROOT / "moodtide", tmp_path / "moodtide")
    (package / "queries" / "catalog" / "busy.py").write_text(NEW_QUERY)

    env = os.environ | ask.env | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", EVERY_FRONT_END, str(least)]
    found = json.loads(subprocess.check_output(command, cwd=tmp_path, env=env))

    assert "List the days with many documents." in found["help"]
    assert expected[0]["day"][:10] in found["table"]
    assert list(map(json.loads, found["lines"])) == expected
    assert found["python"] == found["http"]["rows"] == found["mcp"]["rows"] == expected
    assert "captcha" in found["http"]["warnings"][0]
    assert found["mcp"]["warnings"] == found["http"]["warnings"]
    assert found["refusal"] == "at_least: 'many' is not a whole number."


@pytest.mark.parametrize("name", catalog.names())
def test_a_query_is_named_for_its_file_and_takes_no_other_name(name):
    assert catalog.find(name).name == name
    assert name not in ("close", "documents", "export", "project", "status")
