"""Files that appear whole or not at all."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from schemas.errors import InputError


@contextmanager
def replacing(output: Path, *, private: bool = False) -> Iterator[Path]:
    """A draft that becomes `output` in one step, so that nobody reads half a file."""
    try:
        target = Path(os.path.realpath(output))  # a link stays a link
        if target.exists() and not target.is_file():
            kind = "a folder" if target.is_dir() else "not an ordinary file"
            raise InputError(f"Cannot write {output}: it is {kind}.")
        stem = f".{sha256(os.fsencode(target.name)).hexdigest()[:16]}"
        draft = target.with_name(f"{stem}-{uuid4().hex}.part")
        target.parent.mkdir(parents=True, exist_ok=True)
        for earlier in target.parent.glob(f"{stem}-*.part"):
            _remove_if_abandoned(earlier)
        # Find out before the work that the folder is read-only.
        draft.touch(0o600 if private else 0o666)
        try:
            with draft.open("rb") as lock:
                with suppress(OSError):  # some disks have no locks
                    fcntl.flock(lock, fcntl.LOCK_SH)
                if target.exists() and not private:
                    draft.chmod(target.stat().st_mode | 0o600)  # a private file stays private
                yield draft
                sync(draft)  # some disks say only now that they are full
                draft.replace(target)
            with suppress(OSError):  # nor can every disk sync a folder
                sync(target.parent)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror or error}.") from error


def sync(path: Path) -> None:
    """Returns when a file, or a folder's list of names, is on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove_if_abandoned(draft: Path) -> None:
    """A writer that was killed leaves its draft, but not its lock. An empty one may be new."""
    with suppress(OSError), draft.open("r+b") as file:
        if draft.stat().st_size:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()
