"""`moodtide crawler`"""

from pathlib import Path

import click

from moodtide.project import ProjectFolder
from moodtide.runtime.crawler import run_crawler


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
    run_crawler(ProjectFolder.open(folder), name, concurrency, quiet)
