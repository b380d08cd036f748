"""`moodtide web`"""

from pathlib import Path

import click
from msgspec.structs import replace

from moodtide.project import ProjectFolder
from moodtide.queries.results import Live, NothingStoredError
from moodtide.queries.warming import warm_up_soon
from moodtide.runtime.roles import role
from moodtide.web.serving import announce, inbox_door, serving
from moodtide.web.signing_in import with_key
from schemas.settings.loading import FILE_NAME


@click.command()
@click.option("--host", help="Any address but loopback needs a token.  [default: web.host]")
@click.option(
    "--port", type=click.IntRange(0, 65_535), help="0 picks a free one.  [default: web.port]"
)
@click.pass_obj
def command(folder: Path | None, host: str | None, port: int | None) -> None:
    """Serve the page and the JSON API, until Ctrl-C. Only an inbox needs Kafka."""
    project = ProjectFolder.open(folder)
    web = project.settings.web
    web = replace(web, host=host or web.host, port=web.port if port is None else port)
    web.check_is_guarded()
    signs = project.folder / FILE_NAME, project.state_folder
    if not (project.settings.clickhouse.url or any(map(Path.exists, signs))):
        raise NothingStoredError(project)
    web, key = with_key(web)
    with (
        role("web") as stop,
        Live.open(project) as live,
        inbox_door(project, stop) as door,
        serving(live, web, door) as url,
    ):
        announce(project.settings, url, key)
        warm_up_soon(live)
        while not stop.wait(1):
            pass
