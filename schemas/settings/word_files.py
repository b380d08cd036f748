"""Reads dictionaries and lists of stop words as editors and spreadsheets save them."""

import re
from pathlib import Path

from schemas.formats.charsets import UndecodableError, decode
from schemas.formats.misreadings import doubt_about
from schemas.settings.vocabulary import MAX_LINE, has_stray_columns

MAX_FILE_BYTES = 4 * 1024 * 1024

_NOT_PLAIN = "it is not plain text in UTF-8, UTF-16 or GBK: save it as UTF-8"
# No word holds a NUL, as a workbook does, or the private characters of Big5 read as GBK.
_NEVER_IN_A_WORD = re.compile("[\0\ue000-\ue765]")
# A spreadsheet's first row, such as word,frequency,tag
_HEADER = re.compile(
    r'"?(?:word|term|词语?|词汇|关键词)"?[\s,，;]+"?(?:freq|tag|pos|词频|词性).*', re.I
)


def read_word_file(path: Path, *, is_dictionary: bool) -> list[str]:
    """The lines that say something. Raises `OSError`, or a `ValueError` worded for the writer."""
    with path.open("rb") as stream:
        raw = stream.read(MAX_FILE_BYTES + 1)
    if len(raw) > MAX_FILE_BYTES:
        raise ValueError(f"a list of words may have {MAX_FILE_BYTES // 1024**2} MB")
    try:
        decoded = decode(raw, "gb18030", rival="cp950")
    except UndecodableError:
        raise ValueError(_NOT_PLAIN) from None
    if _NEVER_IN_A_WORD.search(text := decoded.text):
        raise ValueError(_NOT_PLAIN)
    if doubt := doubt_about(decoded, presumed=True):
        raise ValueError(f"{doubt}: save it as UTF-8 with a byte order mark")
    lines = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith(("#", "sep=")) or _HEADER.fullmatch(line):
            continue
        if len(line) > MAX_LINE:
            raise ValueError(f"line {number} has over {MAX_LINE} characters: write one word a line")
        if is_dictionary and has_stray_columns(line):
            raise ValueError(f"line {number}: give only word, frequency and tag, in that order")
        lines.append(line)
    return lines
