"""Serves the tools over standard input and output, through the official SDK."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from threading import Event, Lock, Thread

from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from moodtide.mcp.brevity import written
from moodtide.mcp.tools import Tool, all_tools
from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.web.lanes import CONCURRENT_QUERIES, Lane
from schemas.errors import MoodtideError

_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def serve(folder: Path | None, stop: Event) -> None:
    """Returns once the client has closed standard input, or `stop` is set."""

    async def talk(server: Server[object]) -> None:
        # Meanwhile the SDK sends whatever else is printed, by children too, to standard error.
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
        stop.set()

    with tool_server(folder) as server:
        # In a thread that is left behind, since a read of standard input cannot be cancelled.
        Thread(target=asyncio.run, args=[talk(server)], daemon=True).start()
        while not stop.wait(1):
            pass


@contextmanager
def tool_server(folder: Path | None) -> Iterator[Server[object]]:
    tools, project, lane = all_tools(), _Project(folder), Lane(CONCURRENT_QUERIES)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_described, tools.values())))

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        if not (tool := tools.get(call.name)):
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {call.name[:50]!r}.")
        try:
            answer = await lane.run(lambda: tool(project.live(), call.arguments or {}))
        except MoodtideError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        text = types.TextContent(text=written(answer))
        return types.CallToolResult(content=[text], structured_content=answer)

    with closing(project), closing(lane):
        yield Server(
            "moodtide",
            version=version("moodtide"),
            instructions=files(__package__).joinpath("instructions.md").read_text("utf-8"),
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )


def _described(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.help,
        input_schema=tool.input_schema,
        annotations=_READ_ONLY,
    )


class _Project:
    """Opened by the first call that can, so that the assistant hears why one cannot."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._live: Live | None = None
        self._services, self._lock = ExitStack(), Lock()

    def live(self) -> Live:
        with self._lock:
            if not self._live:
                project = ProjectFolder.open(self._folder)
                self._live = self._services.enter_context(Live.open_stored(project))
            return self._live

    def close(self) -> None:
        with self._lock:
            self._services.close()
