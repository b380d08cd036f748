"""Chooses an export's format, and writes it to a file or to standard output."""

import gzip
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from moodtide.atomic_write import replacing
from moodtide.export import text_formats
from moodtide.export.table import Table
from schemas.errors import InputError

Format = Literal["csv", "xlsx", "jsonl", "parquet", "xml"]
FORMATS: tuple[Format, ...] = get_args(Format)

_TEXT_WRITERS = {
    "csv": text_formats.write_csv,
    "jsonl": text_formats.write_json_lines,
    "xml": text_formats.write_corpus,
}
_SUFFIXES: dict[str, Format] = {f".{form}": form for form in FORMATS} | {".ndjson": "jsonl"}


def choose_format(output: Path | None, wanted: Format | None, what: str) -> Format:
    """No `output` means standard output."""
    zipped = output and output.suffix.lower() == ".gz"
    named = output and _SUFFIXES.get(Path(output.stem if zipped else output).suffix.lower())
    if output and wanted and named and wanted != named:
        raise InputError(f"The name {output.name} does not fit the format {wanted}.")
    if output and not (wanted or named):
        endings = ", ".join(f".{form}" for form in FORMATS)
        raise InputError(f"The name {output} tells no format. End it in one of {endings}.")
    form = wanted or named or "csv"
    if form not in _TEXT_WRITERS and not output:
        raise InputError(f"The format {form} needs a file: add -o {what}.{form}")
    if form not in _TEXT_WRITERS and zipped:
        raise InputError(f"The format {form} is compressed already. Leave out .gz.")
    if form == "xml" and what != "documents":
        raise InputError("An XML corpus holds only `documents`.")
    return form


def write_file(table: Table, output: Path, form: Format) -> None:
    with replacing(output) as draft:
        # Both libraries take a while to load.
        if form == "xlsx":
            from moodtide.export.xlsx import write_xlsx

            write_xlsx(table, draft)
        elif form == "parquet":
            from moodtide.export.parquet import write_parquet

            write_parquet(table, draft)
        elif output.suffix.lower() == ".gz":
            with draft.open("wb") as file, gzip.GzipFile(output.name, "wb", 6, file) as zipped:
                _TEXT_WRITERS[form](table, zipped)
        else:
            with draft.open("wb") as file:
                _TEXT_WRITERS[form](table, file)


class _StandardOutput:
    def write(self, data: bytes) -> None:
        """With PYTHONUNBUFFERED, a disk that fills up takes part of a write without an error."""
        while data:
            data = data[sys.stdout.buffer.write(data) :]


def write_standard_output(table: Table, form: Format) -> None:
    try:
        _TEXT_WRITERS[form](table, _StandardOutput())
        sys.stdout.buffer.flush()
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # or Python would try the rest again as it exits
        raise InputError(f"The export is not complete: {error.strerror}.") from error
