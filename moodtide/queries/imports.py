"""The files whose rows a project holds, however they came."""

from pathlib import PurePosixPath

import msgspec

from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from producers.importing.names import digest_of, label_of
from streams.store.imports import Standing, standing_imports


class ImportedFile(msgspec.Struct, frozen=True):
    id: str  # which shows none of an early import's path
    name: str
    source: str
    imported_at: Moment  # last
    rows: int  # that its last import accepted
    times: int


def imported_files(results: Results) -> dict[str, ImportedFile]:
    """By the label that `import --undo` takes, the newest first."""
    runs: dict[str, list[Standing]] = {}
    for one in standing_imports(results.catalogue.database, results.generation.withdrawn):
        runs.setdefault(label_of(one.file, one.run), []).append(one)
    return {
        label: ImportedFile(
            digest_of(label),
            PurePosixPath(last.file).name,
            last.source,
            results.moment(last.ended_at),
            last.documents,
            1 + len(earlier),
        )
        for label, (last, *earlier) in runs.items()
    }
