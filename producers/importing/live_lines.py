"""The lines of a stream, each as soon as it arrives."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from producers.importing.lines import ADVICE, SAMPLE_BYTES, encoding_of
from schemas.errors import InputError

_LINE_ENDS = (b"\n", b"\r", b"\n\0", b"\r\0")


def live_lines(stream: BinaryIO, encoding: str | None, longest: int) -> Iterator[str]:
    """Raises `InputError` at a line that is too long or is no text, after the lines before it."""
    number, rest = 1, ""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in _decoded(stream, encoding):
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


def _decoded(stream: BinaryIO, encoding: str | None) -> Iterator[str]:
    """Only the last piece is empty. Plain ASCII is the same in all, so it settles nothing."""
    read = partial(getattr(stream, "read1", stream.read), SAMPLE_BYTES)
    raw = _some_lines(read)
    while not encoding and raw and raw.isascii() and b"\0" not in raw:
        yield raw.decode()
        raw = _some_lines(read)
    decoder = codecs.getincrementaldecoder(encoding or encoding_of(raw, "The text"))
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


def _some_lines(read: Callable[[], bytes]) -> bytes:
    """What has arrived, once that ends a line or fills a sample."""
    raw = b""
    while len(raw) < SAMPLE_BYTES and not raw.endswith(_LINE_ENDS) and (more := read()):
        raw += more
    return raw
