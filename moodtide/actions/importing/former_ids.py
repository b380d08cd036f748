"""Before any file is sent, finds which of their rows are stored under a hash."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from moodtide.runtime.pipeline import Pipeline
from producers.importing.files import ImportFile
from schemas.errors import InputError
from schemas.messages.pages import ImportedPage
from streams.store.former_ids import FormerIds
from streams.store.generations import Generation

_ROWS_A_QUERY = 2000


def keeping_former_ids(
    pipeline: Pipeline, generation: Generation, files: Sequence[ImportFile]
) -> Callable[[ImportedPage], ImportedPage]:
    """Returns what each of their pages must go through, before it is redacted and logged."""
    former = FormerIds(pipeline.catalogue.database, generation.database)
    learn(former, files, pipeline.retry)
    return lambda page: pipeline.retry(partial(former.rename, page))


def learn(former: FormerIds, files: Sequence[ImportFile], retry: Callable[..., object]) -> None:
    """All files are read first, since comments may come before their posts."""
    files = [file for file in files if file.platforms]
    if not (files and retry(lambda: former.may_exist)):
        return
    for platform in {platform for file in files for platform in file.platforms}:
        retry(partial(former.learn_from_links, platform))
    for file in files:
        traces = file.traces()
        with suppress(InputError):  # the import itself tells of the damage
            while some := list(islice(traces, _ROWS_A_QUERY)):
                retry(partial(former.learn_from_rows, some))
