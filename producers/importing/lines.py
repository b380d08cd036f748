"""The lines of a text file, in bounded memory."""

import codecs
import io
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

from producers.importing.inputs import Input
from schemas.errors import InputError
from schemas.formats.charsets import UndecodableError, decode
from schemas.formats.misreadings import doubt_about
from schemas.messages.pages import MAX_PAGE_BYTES

SAMPLE_BYTES = 32 * 1024  # the start of a file, from which its encoding is found

_OTHER_FORMATS = {
    (b"PK\x03\x04",): "is a workbook or a zip file: save it as text",
    (b"\xd0\xcf\x11\xe0",): "is a workbook or another Office file: save it as text",
    (b"PAR1", b"SQLite format"): "is Parquet or SQLite: save it as CSV or JSON Lines",
    (b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh9", b"7z\xbc\xaf", b"Rar!", b"\x1f\x8b"): (
        "is compressed with something other than one round of gzip: unpack it first"
    ),
}
# A sample must not end within a character, so it ends at a comma or a line end, in UTF-16 too.
_WHOLE_CHARACTERS = re.compile(rb"(?:..)*(?:.[,\r\n]|[,\r\n]\0)", re.DOTALL)
ADVICE = (
    "Save it as UTF-8 with a byte order mark, or give `import` or `analyze` an --encoding, such as "
    "utf-8, gb18030, big5 or utf-16-le."
)

# Bad bytes are let in as half a character, so that their row alone fails, and says where.
codecs.register_error("moodtide.mark", lambda error: ("\udcff", getattr(error, "end", 0)))


class Lines:
    """Yields (line number, text). A line too long for a page is cut just past that limit."""

    def __init__(self, file: Path | Input, encoding: str | None = None) -> None:
        self._file = Input(file) if isinstance(file, Path) else file
        start = self._file.start()
        for signatures, problem in _OTHER_FORMATS.items():
            if start.startswith(signatures):
                raise InputError(f"{self._file.label} {problem}.")
        self.encoding = encoding or encoding_of(self._sample(), self._file.label)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        with self._text() as text:
            number = 0
            while line := text.readline(MAX_PAGE_BYTES + 1):
                number, rest = number + 1, line
                while len(rest) > MAX_PAGE_BYTES and not rest.endswith("\n"):
                    rest = text.readline(MAX_PAGE_BYTES + 1)
                # Files that were joined have a byte order mark at each seam.
                yield number, line if len(line) > MAX_PAGE_BYTES else line.removeprefix("\ufeff")

    def pieces(self, characters: int) -> Generator[str, None, None]:
        with self._text() as text:
            yield text.read(characters).removeprefix("\ufeff")
            yield from iter(lambda: text.read(characters), "")

    @contextmanager
    def _text(self) -> Iterator[io.TextIOBase]:
        with (
            self._file.open() as stream,
            io.TextIOWrapper(stream, self.encoding, "moodtide.mark") as text,
        ):
            try:
                yield text
            except UnicodeError as error:  # `--encoding utf-16`, and no mark of the byte order
                raise garbled(self._file.label) from error

    def _sample(self) -> bytes:
        with self._file.open() as stream:
            sample = stream.read(SAMPLE_BYTES)
        whole = _WHOLE_CHARACTERS.match(sample) if len(sample) == SAMPLE_BYTES else None
        return whole[0] if whole else sample


def encoding_of(start: bytes, label: str) -> str:
    """The encoding of a text, of which `start` ends with a whole character."""
    try:
        doubt = doubt_about(decoded := decode(start))
    except UndecodableError as error:
        doubt = str(error)
    if doubt:
        raise InputError(f"{label} has no clear encoding: {doubt}. {ADVICE}")
    return decoded.best.encoding


def garbled(label: str) -> InputError:
    return InputError(f"{label} is damaged, mixes encodings, or is no text. {ADVICE}")
