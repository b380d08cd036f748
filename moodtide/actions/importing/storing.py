"""Takes files through the pipeline, and returns when the results are up to date."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from rich.progress import Progress

from moodtide.actions.erasing.imports import clear_late_pages
from moodtide.actions.importing.former_ids import keeping_former_ids
from moodtide.actions.importing.tally import Tally
from moodtide.project import ProjectFolder
from moodtide.queries.status import erasure_notice
from moodtide.runtime.crews import LARGE_FILE_BYTES, usual_workers
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter, noting_backlog
from moodtide.terminal import one_line, progress_bars, warn
from producers.importing.files import ImportFile
from producers.importing.publishing import import_file
from producers.sources.erased import Erased
from producers.sources.redaction.rows import redact_rows
from producers.sources.rows.guarded import GuardedParser
from schemas.messages.pages import ImportedPage
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents
from streams.store.dead_letters import given_up
from streams.store.erasures import Erasures
from streams.store.generations import Generation
from streams.store.newcomers import count_newcomers


@dataclass(frozen=True)
class Outcome:
    tallies: list[Tally]  # one for each file
    documents: int  # in the project
    new: int


def import_files(
    project: ProjectFolder,
    files: Sequence[ImportFile],
    workers: int | None,
    rejected_folder: Path | None = None,
) -> Outcome:
    """Unless told how many `workers` to start, it uses any that are running."""
    with (
        Pipeline.open(project) as pipeline,
        noting_backlog(pipeline),
        Supervisor(project.folder) as supervisor,
        ExitStack() as listings,
    ):
        waiter, generation = _get_ready(pipeline, supervisor, files, workers)
        before = count_documents(generation.database)[ALL]
        pipeline.warn_of_drift(generation)
        rejected_folder = rejected_folder or project.folder / "rejected"
        tallies = [Tally(file, rejected_folder, generation.analysis.zone) for file in files]
        for tally in tallies:
            listings.callback(tally.listing.close)
        log_ends = partial(pipeline.retry, partial(pipeline.admin.ends, pipeline.topics.pages))
        lists = partial(pipeline.retry, Erasures(pipeline.catalogue.database).current)
        redact = partial(_redacted, lists, generation.analysis.zone)
        rename = keeping_former_ids(pipeline, generation, files)
        marks, erased = [log_ends()], lists()
        with progress_bars() as progress:
            with closing(GuardedParser()) as parser:
                for tally in tallies:
                    pages = (redact(rename(page)) for page, _ in tally.pages(parser))
                    _publish(pipeline, len(marks[-1]), tally, pages, progress)
                    marks.append(log_ends())
            database = waiter.wait(progress).database
        runs = {tally.file.run: tally for tally in tallies}
        for run, letter in pipeline.retry(partial(given_up, database, runs)):
            runs[run].take_back(letter)
            runs[run].listing.rest()
        sources = [file.source for file in files]
        edges = [time for tally in tallies for time in tally.time_range]
        times = range(min(edges, default=0), max(edges, default=0) + 1)
        newcomers = pipeline.retry(partial(count_newcomers, database, marks, sources, times))
        for tally, documents in zip(tallies, newcomers, strict=True):
            tally.stored = min(documents, tally.accepted)  # another import may share the source
        after = pipeline.retry(partial(count_documents, database))[ALL]
        if notice := pipeline.retry(partial(erasure_notice, pipeline.catalogue, generation)):
            warn(f"{notice} Such rows count as repeated.")
        for place in clear_late_pages(pipeline, marks[0]) if lists() != erased else ():
            warn(f"Still pending: {place}")
    return Outcome(tallies, after, max(0, after - before))


def _get_ready(
    pipeline: Pipeline, supervisor: Supervisor, files: Sequence[ImportFile], workers: int | None
) -> tuple[Waiter, Generation]:
    """A new project's workers load their code while its first generation is made."""
    live = None if pipeline.is_new() else pipeline.ready()
    large = sum(file.size for file in files) >= LARGE_FILE_BYTES
    scorer = partial(pipeline.scorer_of, live) if live else lambda: pipeline.scorer
    may_start = not pipeline.project.settings.kafka.servers
    waiter = Waiter(
        pipeline, supervisor, may_start, workers=workers or usual_workers(large, scorer)
    )
    if workers or not live:
        waiter.start_workers()
    live = live or pipeline.ready()
    waiter.ensure_worker(live)
    return waiter, live


def _redacted(lists: Callable[[], Erased], zone: ZoneInfo, page: ImportedPage) -> ImportedPage:
    """What has been erased does not enter the log again, even if it was erased meanwhile."""
    erased = lists()
    return page if erased.is_empty else redact_rows(page, erased, zone)[0]


def _publish(
    pipeline: Pipeline,
    partitions: int,
    tally: Tally,
    pages: Iterable[ImportedPage],
    progress: Progress,
) -> None:
    file = tally.file
    bar = progress.add_task(f"Reading {one_line(file.name)}", total=file.size)
    with tally.reading():
        import_file(
            pipeline.settings.kafka,
            partitions,
            file,
            on_page=lambda: progress.update(bar, completed=file.position),
            pages=pages,
        )
    progress.remove_task(bar)
