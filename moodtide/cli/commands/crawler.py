"""`moodtide crawler`"""

import gc
import os
import socket
from pathlib import Path

import click

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from moodtide.runtime.roles import role
from producers.crawler.node import run_node


@click.command("crawler")
@click.option("--name", help="What `status` calls this node.  [default: host name and process id]")
@click.option(
    "--concurrency",
    type=click.IntRange(min=1),
    metavar="N",
    help="Requests in flight at once.  [default: crawl.concurrency]",
)
@click.option("--quiet", is_flag=True, help="Log only what needs attention.")
@click.pass_obj
def command(folder: Path | None, name: str | None, concurrency: int | None, quiet: bool) -> None:
    """Run a crawler node, which fetches what the scheduler hands it."""
    project = ProjectFolder.open(folder)
    name = name or f"{socket.gethostname()}-{os.getpid()}"
    with (
        role(name, quiet, project.settings.monitoring) as stop,
        connected(project, kafka=True) as settings,
    ):
        gc.freeze()  # or each full collection would go through every module again
        run_node(settings, project.folder, name, concurrency or settings.crawl.concurrency, stop)
