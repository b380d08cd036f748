"""The files that programs have open for writing, as far as Linux shows this user."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def open_for_writing() -> set[str]:
    """Their real paths. Only the links are read, since a file may be on a disk that hangs."""
    paths = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError), os.scandir(process / "fd") as links:
            for link in links:
                with suppress(OSError):  # it has just been closed
                    if link.stat(follow_symlinks=False).st_mode & stat.S_IWUSR:
                        paths.add(str(Path(link).readlink()))
    return paths
