"""`moodtide init`"""

from pathlib import Path

import click

from moodtide.project import create_project
from moodtide.terminal import say


@click.command()
@click.pass_obj
def command(folder: Path | None) -> None:
    """Write a commented moodtide.toml, and make the project folder if need be."""
    path = create_project(folder or Path())
    say(f"Wrote {path}. Add watches and sources to it, then `moodtide run` or `moodtide import`.")
