"""`moodtide backup`"""

from pathlib import Path

import click
from rich.filesize import decimal

from moodtide.actions.backup.writing import back_up
from moodtide.project import ProjectFolder
from moodtide.terminal import say


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.pass_obj
def command(folder: Path | None, file: Path) -> None:
    """Write a local project to one archive, whether or not it is running.

    The archive holds the settings, the files that they name, the log and the results, but no
    cookie, token or password. An earlier backup at FILE is replaced.
    """
    manifest = back_up(ProjectFolder.open(folder), file)
    say(f"Wrote and checked {file} ({decimal(file.stat().st_size)}).")
    if manifest.secrets:
        say(f"It leaves out these secrets, so keep them elsewhere: {', '.join(manifest.secrets)}.")
