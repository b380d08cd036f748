"""`moodtide restore`"""

from datetime import UTC, datetime
from pathlib import Path

import click

from moodtide.actions.backup.restoring import restore
from moodtide.project import BACKLOG_MARK, STATE
from moodtide.terminal import clock, say, warn


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.pass_obj
def command(folder: Path | None, file: Path) -> None:
    """Make a project from a backup, in a folder that holds none.

    To restore to a new folder, run `moodtide -C DIR restore FILE`.
    """
    folder = (folder or Path()).resolve()
    manifest = restore(file, folder)
    made_at = datetime.fromtimestamp(manifest.made_at, UTC).astimezone()
    say(f"Restored the backup of {clock(made_at)} to {folder}.")
    if f"{STATE}/{BACKLOG_MARK}" in manifest.files:
        say("The project was at work then. Run that command again, such as `import` or `run`.")
    missing = [name for name in manifest.secrets if not (folder / Path(name).expanduser()).exists()]
    if missing:
        warn(f"A backup holds no secrets, so put these files back: {', '.join(missing)}.")
