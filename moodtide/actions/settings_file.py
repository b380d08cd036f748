"""Changes a project's settings file, and the secrets that it names."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from uuid import uuid4

from moodtide.atomic_write import replacing
from moodtide.project import STATE, ProjectFolder
from moodtide.runtime.locks import in_turn
from schemas.errors import InputError, SettingsError
from schemas.settings.loading import FILE_NAME, load_settings

SECRETS = PurePosixPath(STATE, "secrets")


@contextmanager
def editing(project: ProjectFolder) -> Iterator[ProjectFolder]:
    """Yields the project as it is now. Two edits at once must not each leave out the other."""
    with in_turn(project.folder):
        yield project.read_again()


def rewrite(project: ProjectFolder, edit: Callable[[str], str]) -> None:
    """Keeps the file's byte order mark and line ends. It is replaced only by one that loads."""
    path = project.settings_file
    old = path.read_bytes() if path.exists() else b""
    try:
        # An empty file would pass for one that is being saved.
        text = edit(re.sub(r"\r\n?", "\n", old.decode("utf-8-sig"))) or "\n"
        new = text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()
    except UnicodeEncodeError:
        raise InputError("The name or a phrase is not UTF-8 text.") from None
    except ValueError as error:
        raise SettingsError(f"{FILE_NAME}: {error}") from error
    with replacing(path) as draft:
        draft.write_bytes(BOM_UTF8 * old.startswith(BOM_UTF8) + new)
        try:
            load_settings(project.folder, os.environ, draft)
        except SettingsError as error:
            problem = re.sub(rf"^{FILE_NAME}: [\w.]+\[\d+\]\.", "", str(error))
            raise InputError(f"{FILE_NAME} is left as it was. {problem}") from error


def keep_secret(project: ProjectFolder, secret: str) -> str:
    """Writes it where only the user can read it, and returns the name to give in the settings."""
    name = SECRETS / uuid4().hex
    project.make_state_folder()
    with replacing(project.folder / name, private=True) as draft:
        draft.write_text(secret, "utf-8")
    return str(name)


def drop_secret(project: ProjectFolder, name: str) -> None:
    """A file that the user made is left alone."""
    path = project.folder / name
    if path.parent == project.folder / SECRETS and path.is_file():
        path.unlink()
