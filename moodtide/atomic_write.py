"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from schemas.errors import InputError


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """A draft that becomes `output` in one step, so that nobody reads half a file."""
    try:
        target = Path(os.path.realpath(output))  # a link stays a link
        if target.exists() and not target.is_file():
            kind = "a folder" if target.is_dir() else "not an ordinary file"
            raise InputError(f"Cannot write {output}: it is {kind}.")
        draft = target.with_name(f".{uuid4().hex}.part")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()  # find out before the work that the folder is read-only
        try:
            if target.exists():
                draft.chmod(target.stat().st_mode | 0o600)  # a private file stays private
            yield draft
            with draft.open("rb") as written:
                os.fsync(written.fileno())  # some disks say only now that they are full
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror or error}.") from error
