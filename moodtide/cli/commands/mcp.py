"""`moodtide mcp`"""

from pathlib import Path

import click

from moodtide.mcp.server import serve
from moodtide.runtime.roles import role


@click.command()
@click.pass_obj
def command(folder: Path | None) -> None:
    """Give an assistant the read-only queries, as an MCP server on standard input and output.

    The assistant's program starts it, so name the project: moodtide -C DIR mcp
    """
    with role("mcp") as stop:
        serve(folder, stop)
