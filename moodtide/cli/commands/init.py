"""`moodtide init`"""

from importlib.resources import files
from pathlib import Path

import click

from moodtide.terminal import say
from schemas.errors import InputError
from schemas.settings.loading import FILE_NAME


@click.command()
@click.pass_obj
def command(folder: Path | None) -> None:
    """Write a commented moodtide.toml, and make the project folder if need be."""
    path = (folder or Path()) / FILE_NAME
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(files("moodtide").joinpath("templates", FILE_NAME).read_bytes())
    except FileExistsError as error:
        raise InputError(f"{error.filename} exists, and is left as it is.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    say(f"Wrote {path}. Add watches and sources to it, then `moodtide run` or `moodtide import`.")
