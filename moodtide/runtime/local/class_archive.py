"""Java's archive of Kafka's parsed and verified classes, which spares a start much of its work.

The first Kafka of a machine writes it as it stops, beside the jars. It holds nothing of a project.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self

from moodtide.atomic_write import sync

_QUIET = ("-Xlog:cds*=off",)


@dataclass(frozen=True)
class ClassArchive:
    path: Path

    @classmethod
    def of(cls, java: str, jars: Sequence[Path]) -> Self:
        """Java passes over an archive once it or a jar has changed, so that makes a new name."""
        files = [Path(java).resolve(), *jars]
        states = [(file, file.stat().st_mtime_ns) for file in files]
        name = sha256(ascii(states).encode()).hexdigest()[:16]
        return cls(jars[0].with_name(f"classes-{name}.jsa"))

    @property
    def _draft(self) -> Path:
        return self.path.with_suffix(f".{os.getpid()}.draft")

    def options(self) -> list[str]:
        if self.path.exists():
            return [f"-XX:SharedArchiveFile={self.path}", *_QUIET]
        if os.access(self.path.parent, os.W_OK):
            return [f"-XX:ArchiveClassesAtExit={self._draft}", *_QUIET]
        return []

    def settle(self, is_whole: bool) -> None:
        """Call it once Java has ended. It would crash on a torn archive, and writes in place."""
        with suppress(OSError):
            if is_whole and self._draft.exists():
                sync(self._draft)
                for earlier in self.path.parent.glob("classes-*.jsa"):
                    earlier.unlink()
                self._draft.replace(self.path)
        with suppress(OSError):
            self._draft.unlink()
