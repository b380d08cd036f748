"""What imports have left in the log that no result needs. It does no I/O."""

from collections.abc import Set
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import PurePosixPath

from msgspec.structs import replace

from producers.importing.names import digests_in, run_with_digests
from producers.sources.rows.pages import columns_read, narrowed
from producers.sources.values import UnusableError, read_json
from schemas.messages.pages import DeadLetter, ImportedPage

# These stay the dead letters that they were.
_NOT_JSON, _NOT_AN_OBJECT = b"?", b"[]"


@dataclass(frozen=True)
class Leftovers:
    """An early import is one by the first release, which logged the path and every column."""

    spent: Set[str] = frozenset()  # withdrawn runs that no generation can bring back
    trims_early: bool = False
    withdrawn: Set[str] = frozenset()  # runs that must keep their ids, to stay withdrawn

    def names(self, file: str, run: str) -> tuple[str, str]:
        """What the file and the run are to be called, as by an import made today."""
        if run in self.spent:
            return _name_of(file), run
        if self._is_trimmed(run) and run not in self.withdrawn:
            return _name_of(file), run_with_digests(run, file)
        return file, run

    def page(self, page: ImportedPage) -> tuple[ImportedPage, list[str]]:
        """Returns the page, and the items of it whose dead letters may quote what it has lost."""
        file, run = self.names(page.file, page.run)
        if page.run in self.spent:
            return replace(page, file=file, columns={}, place="", lines=[], body=b""), []
        if not self._is_trimmed(page.run):
            return page, []
        columns = columns_read(page.columns)
        rows = [_trimmed(raw, columns) for raw in page.body.split(b"\n")]
        lines = zip(chain(page.lines, repeat("?")), rows, strict=False)
        lost = [f"{page.place} {line}" for line, row in lines if row == _NOT_AN_OBJECT]
        return replace(page, file=file, run=run, body=b"\n".join(rows)), lost

    def letter(self, letter: DeadLetter) -> DeadLetter:
        if not letter.run:
            return letter
        origin, run = self.names(letter.origin, letter.run)
        may_quote = letter.run in self.spent or self._is_trimmed(letter.run)
        return replace(letter, origin=origin, run=run, detail="" if may_quote else letter.detail)

    def _is_trimmed(self, run: str) -> bool:
        return self.trims_early and not digests_in(run)


def _name_of(path: str) -> str:
    return PurePosixPath(path).name


def _trimmed(raw: bytes, columns: dict[str, str]) -> bytes:
    """The row as today's `import` sends it."""
    if not raw.strip():
        return raw
    try:
        row = read_json(raw)
    except UnusableError:
        return _NOT_JSON
    return narrowed(row, columns) if isinstance(row, dict) else _NOT_AN_OBJECT
