"""The lines of a stream, each as soon as it arrives."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from producers.importing.lines import ADVICE, SAMPLE_BYTES, encoding_of
from schemas.errors import InputError

_LINE_END = re.compile(rb"[\r\n]\0?")


def live_lines(stream: BinaryIO, encoding: str | None, longest: int) -> Iterator[str]:
    """Raises `InputError` at a line that is too long or is no text, after the lines before it."""
    number, rest = 1, ""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in _decoded(stream, encoding, 4 * (longest + 1)):
        *ended, rest = (rest + newlines.decode(piece, final=not piece)).split("\n")
        for line in ended:
            yield _checked(line, number, longest)
            number += 1
        _checked(rest, number, longest)
    if rest.removeprefix("\ufeff"):
        yield _checked(rest, number, longest)


def _checked(line: str, number: int, longest: int) -> str:
    if len(line) > longest:
        raise InputError(f"Line {number} is longer than {longest:,} characters.")
    if "\udcff" in line or "\0" in line:
        raise InputError(f"Line {number} is damaged, or in another encoding. {ADVICE}")
    return line.removeprefix("\ufeff")


def _decoded(stream: BinaryIO, encoding: str | None, line_bytes: int) -> Iterator[str]:
    """Only the last piece is empty. Plain ASCII is the same in all, so it settles nothing."""
    read = partial(getattr(stream, "read1", stream.read), SAMPLE_BYTES)
    raw = _some_lines(read, line_bytes)
    while not encoding and raw and raw.isascii() and b"\0" not in raw:
        yield raw.decode()
        raw = _some_lines(read, line_bytes)
    decoder = codecs.getincrementaldecoder(encoding or encoding_of(_whole_lines(raw), "The text"))
    decode = decoder("moodtide.mark").decode
    try:
        while raw:
            if piece := decode(raw):
                yield piece
            raw = read()
        yield from filter(None, [decode(b"", True)])
    except UnicodeError as error:  # `--encoding utf-16`, and no mark of the byte order
        raise InputError(f"The text is not in {encoding}. {ADVICE}") from error
    yield ""


def _whole_lines(raw: bytes) -> bytes:
    """Up to the last line end, if there is one. UTF-16 needs an even length."""
    end = max((found.end() for found in _LINE_END.finditer(raw)), default=len(raw))
    return raw[: end - end % 2] if b"\0" in raw else raw[:end]


def _some_lines(read: Callable[[], bytes], line_bytes: int) -> bytes:
    """What has arrived, once it has a whole line or is too long for one."""
    raw = b""
    while len(raw) < line_bytes and not _LINE_END.search(raw) and (more := read()):
        raw += more
    return raw
