"""What an imported file is called, and how the log can know its path without holding it."""

import re
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path, PurePosixPath

from producers.sources.values import storable

STANDARD_INPUT = Path("-")

_SUFFIXES = re.compile(r"(?<=.)(\.[A-Za-z][A-Za-z0-9]{0,5})+$")
# A dead letter keeps 100 characters of a run's id: 14 random ones, a point and 12 digests.
_RANDOM_LENGTH = 14
_DIGEST_LENGTH = 7
_MOST_FOLDERS = 11


def path_in(project: Path, path: Path) -> str:
    """The path as one would type it in the project's folder. The file need not exist.

    `2026/posts.csv` within that folder, `~/Downloads/posts.csv` elsewhere in the user's home, and
    otherwise the full path.
    """
    if path == STANDARD_INPUT:
        return str(path)
    # A link keeps its own name, which is the one that the user knows.
    full = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    with suppress(ValueError):
        return storable(full.relative_to(project.resolve()).as_posix())
    with suppress(ValueError, RuntimeError):
        return storable(("~" / full.relative_to(Path.home().resolve())).as_posix())
    return storable(full.as_posix())


def folders_of(path: str) -> list[str]:
    """Those that hold a path from `path_in`, the outermost first. `.` is the project's."""
    folders = [str(folder) for folder in reversed(PurePosixPath(path).parents)]
    return folders[1:] if path == "-" or path.startswith(("/", "~/")) else folders


def digest_of(path: str) -> str:
    return urlsafe_b64encode(sha256(path.encode()).digest()).decode()[:_DIGEST_LENGTH]


def new_run(path: str) -> str:
    """An id for one import, by which `import --undo` knows the file and the folders above it."""
    return run_with_digests(secrets.token_hex(_RANDOM_LENGTH), path)


def run_with_digests(random: str, path: str) -> str:
    digests = map(digest_of, [*folders_of(path)[:_MOST_FOLDERS], path])
    return f"{random[:_RANDOM_LENGTH]}.{''.join(digests)}"


def digests_in(run: str) -> list[str]:
    """The folders', then the file's. A run with none has its whole path in its pages."""
    return re.findall(f".{{{_DIGEST_LENGTH}}}", run.partition(".")[2])


def label_of(file: str, run: str) -> str:
    """Tells apart imported files that share a name."""
    return "@".join([file, *digests_in(run)[-1:]])


def stem_of(path: Path) -> str:
    """`八月.2026` for `八月.2026.jsonl.gz`."""
    return "stdin" if path == STANDARD_INPUT else _SUFFIXES.sub("", storable(path.name))
