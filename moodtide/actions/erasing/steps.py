"""Takes an erasure through its steps. Running it again finishes one that was cut off.

The lists are written first, and hide the documents at once. Every later step works from the whole
lists, and so also clears what an earlier erasure or release has left.
"""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import chain

from rich.progress import Progress

from moodtide.actions.erasing.files import redact_frontier, remove_saved_pages
from moodtide.actions.erasing.inbox import InboxTopic
from moodtide.actions.erasing.leftovers import Leftovers
from moodtide.actions.erasing.log import rewrite_log, spent_runs
from moodtide.actions.erasing.messages import Messages
from moodtide.actions.erasing.names import resolve
from moodtide.actions.erasing.nodes import Nodes
from moodtide.actions.erasing.tables import Tables
from moodtide.actions.upload_folders import erase_uploads
from moodtide.project import ProjectFolder
from moodtide.queries.request import typed_time
from moodtide.queries.results import Results
from moodtide.runtime.frontier_loan import FrontierKeptError, borrowed_frontier
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import NoWorkerError, Waiter, noting_backlog
from moodtide.terminal import counted, progress_bars
from producers.sources.erased import Erased
from schemas.errors import InputError
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents
from streams.store import erasures
from streams.store.generations import Generation


@dataclass(frozen=True)
class Erasure:
    documents_before: int
    documents_after: int
    erased: Erased  # so far, and not only this time
    unquoted: int  # other documents that have lost a quotation
    repeating: set[str]  # the ids of other documents whose own text is an erased one
    pending: list[str]  # where the text may still be, and until when


def erase(
    project: ProjectFolder,
    names: Sequence[str],
    before: str | None,
    confirm: Callable[[int, datetime], None],
) -> Erasure:
    """Erases the documents with these ids or links, and all that were posted `before` a time.

    `confirm` is given that time and the number of such documents first, and raises to refuse.
    """
    with Results.open(project) as results:
        if cutoff := typed_time("--before", before, results.zone):
            if cutoff > time.time():
                raise InputError(
                    "--before is in the future, so it would shut out documents yet to come."
                )
            documents = erasures.count_before(results.generation.database, cutoff)
            confirm(documents, results.moment(cutoff))
        with (
            alone(project, "erase"),
            alone(project, "replay"),  # which could carry a quotation to a new generation
            Pipeline.open(project) as pipeline,
            noting_backlog(pipeline),
        ):
            live = pipeline.ready()
            ids, links = pipeline.retry(partial(resolve, pipeline, names))
            held = count_documents(live.database)[ALL]
            repeating = erasures.repeating(live.database, ids)
            pipeline.retry(partial(_record, pipeline, ids, links, cutoff))
            erase_uploads(project)
            with progress_bars() as progress:
                eraser = _Eraser(pipeline, live, progress)
                erased, pending = eraser.run()
            left = pipeline.retry(partial(count_documents, live.database))[ALL]
    repeating = (repeating | eraser.sharing) - erased.ids
    return Erasure(held, left, erased, len(eraser.unquoted), repeating, pending)


def _record(
    pipeline: Pipeline, ids: Collection[str], links: Collection[str], before: int | None
) -> None:
    ids = set(ids)
    for generation in pipeline.catalogue.kept().values() if before else ():
        ids.update(erasures.loosely_before(generation.database, before or 0))
    erasures.record_erasure(pipeline.catalogue.database, ids, before, links)


class _Eraser:
    def __init__(self, pipeline: Pipeline, live: Generation, progress: Progress) -> None:
        self._pipeline, self._live, self._progress = pipeline, live, progress
        self._project = pipeline.project
        self._lists = erasures.Erasures(pipeline.catalogue.database)
        kept = pipeline.retry(pipeline.catalogue.kept).values()
        self._tables = [Tables(pipeline, generation) for generation in kept]
        self._is_local = not self._project.settings.kafka.servers
        self._has_worker = True
        self.unquoted: set[str] = set()
        self.sharing: set[str] = set()  # documents whose own text is an erased one

    def run(self) -> tuple[Erased, list[str]]:
        with Supervisor(self._project.folder) as supervisor:
            inbox = InboxTopic(self._pipeline)
            inbox.empty(supervisor, self._progress)
            waiter = Waiter(self._pipeline, supervisor, may_start=self._is_local)
            self._wait(waiter, words=False)  # then the dead letters say which pages not to parse
            erased = self._learn_texts()
            nodes = Nodes(self._pipeline)
            self._wait(waiter, words=False)  # for pages that were read before the texts were known
            for tables in self._tables:
                is_live = tables.generation.number == self._live.number
                self.unquoted |= tables.remove(erased, is_live and self._has_worker)
            pending = nodes.wait()
            if not self._is_local:
                pending += self._clear_crawl_and_log(erased)
            had_worker = self._has_worker
            self._wait(waiter, words=True)
            if had_worker and not self._has_worker:
                pending.append(
                    "The stored words and stories may hold the text, because no worker is running. "
                    "Erase again."
                )
        if self._is_local:  # once our own worker has gone, which would complain of the restart
            pending += self._clear_crawl_and_log(erased)
        if self.sharing:
            pending.append(
                "Quotations stay where they could as well be of another document with the same "
                "text. Erase that one too, and they go."
            )
        return erased, pending + self._sweep() + inbox.pending(self._progress)

    def _wait(self, waiter: Waiter, words: bool) -> None:
        try:
            if self._has_worker:
                waiter.wait(self._progress, words=words)
        except NoWorkerError:
            self._has_worker = False

    def _learn_texts(self) -> Erased:
        """Records the digests while the texts are still there."""
        pipeline = self._pipeline
        erased = pipeline.retry(self._lists.current)
        logged = Messages(pipeline, self._live, erased, Leftovers()).digests(self._progress)
        new = set(chain(logged, *(tables.digests() for tables in self._tables)))
        new.difference_update(erased.digests)
        shared = [tables.shared(new) for tables in self._tables]
        for digests, ids in shared:
            new -= digests
            self.sharing |= ids
        pipeline.retry(partial(erasures.record_texts, pipeline.catalogue.database, new))
        pipeline.retry(pipeline.bookkeeper.log_changes)  # from which the crawler nodes learn
        return pipeline.retry(self._lists.current)

    def _clear_crawl_and_log(self, erased: Erased) -> list[str]:
        """The crawl pauses meanwhile, or its tasks would carry the text back into the log."""
        pipeline, pending = self._pipeline, []
        with ExitStack() as stack:
            try:
                if frontier := stack.enter_context(borrowed_frontier(self._project)):
                    redact_frontier(frontier, erased)
                elif pipeline.settings.crawled and not self._is_local:
                    pending.append(
                        "The scheduler's frontier and any saved pages are not in this folder, and "
                        "may hold the text. Erase again in the scheduler's and the crawlers' own."
                    )
            except FrontierKeptError as error:
                pending.append(f"{error} It may hold the text. Stop that one, and erase again.")
            remove_saved_pages(self._project, erased.ids)
            # A withdrawn import may have the text under an id that no generation knows.
            messages = Messages(pipeline, self._live, erased, Leftovers(spent_runs(pipeline)))
            return pending + rewrite_log(pipeline, messages, self._progress)

    def _sweep(self) -> list[str]:
        pending = [
            f"ClickHouse keeps {counted(len(parts), 'old part')} of "
            f"{tables.generation.database.name} on disk until the queries that read them end: "
            f"{', '.join(f'{table}/{name}' for table, name in sorted(parts))}."
            for tables in self._tables
            if (parts := tables.sweep())
        ]
        self._pipeline.retry(partial(erasures.forget_unquoted, self._pipeline.catalogue.database))
        return pending
