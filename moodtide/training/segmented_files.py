"""Files of Tibetan texts with their words: JSON Lines, gzipped or not, with `text` and `words`."""

from pathlib import Path

import msgspec

from producers.importing.lines import Lines
from schemas.errors import InputError
from schemas.formats.folding import simplify
from streams.text.tibetan.examples import letters_of


class Segmented(msgspec.Struct):
    text: str
    words: list[str]


def read_segmented(path: Path) -> list[Segmented]:
    """Every row, simplified. A row that cannot be used is an error."""
    rows = [_row(line, f"{path}, line {number}") for number, line in Lines(path) if line.strip()]
    if not any(letters_of(row.text) for row in rows):
        raise InputError(f"{path} holds no Tibetan text.")
    return rows


def _row(line: str, where: str) -> Segmented:
    try:
        row = msgspec.json.decode(line, type=Segmented)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(
            f"{where}: {error}. Each line must be a JSON object with `text` and a list of `words`."
        ) from error
    text, words = simplify(row.text), simplify("\n".join(row.words))
    if letters_of(text) != letters_of(words):
        raise InputError(f"{where}: the `words` do not spell the Tibetan of the `text`.")
    return Segmented(text, words.split("\n"))
