"""The local services with workers that are up, warm and waiting for pages."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import msgspec
from rich.progress import Progress

from benchmarks.posts import Row, moved
from moodtide.project import ProjectFolder
from moodtide.runtime.crews import Crew
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter
from producers.kafka.publisher import publish
from schemas.messages.lag import Lag
from schemas.messages.pages import ImportedPage
from streams.store.generations import Generation

JOIN_SECONDS = 12  # for the last of several workers to start, and for the groups to settle
_LONG_AGO = timedelta(-400)


def page_of(rows: Sequence[Row]) -> ImportedPage:
    return ImportedPage(
        source="benchmark",
        file="posts.jsonl",
        run="benchmark",
        columns={},
        lines=list(range(1, len(rows) + 1)),
        body=msgspec.json.Encoder().encode_lines(rows),
    )


def pages_of(rows: Sequence[Row], size: int) -> list[ImportedPage]:
    return [page_of(rows[first : first + size]) for first in range(0, len(rows), size)]


def warming(rows: Sequence[Row], partitions: int) -> list[ImportedPage]:
    """A post for each partition, too old to count in the others' background."""
    return pages_of([moved(row, _LONG_AGO) for row in rows[:partitions]], 1)


@dataclass(frozen=True)
class Rig:
    pipeline: Pipeline
    generation: Generation
    _waiter: Waiter

    @classmethod
    @contextmanager
    def open(
        cls, folder: Path, rows: Sequence[Row], workers: int = 1, crew: Crew | None = None
    ) -> Iterator["Rig"]:
        folder.mkdir(exist_ok=True)
        with (
            Pipeline.open(ProjectFolder.open(folder)) as pipeline,
            Supervisor(folder) as supervisor,
        ):
            waiter = Waiter(pipeline, supervisor, may_start=True, workers=workers)
            rig = cls(pipeline, pipeline.ready(), waiter)
            waiter.start_workers(crew)
            time.sleep(JOIN_SECONDS if workers > 1 else 0)
            rig.publish(warming(rows, pipeline.topics.pages.partitions))
            rig.wait_for_results()
            yield rig

    def publish(self, pages: Iterable[ImportedPage]) -> None:
        topic = self.pipeline.topics.pages
        placed = ((topic, turn % topic.partitions, page) for turn, page in enumerate(pages))
        publish(self.pipeline.settings.kafka, placed)

    def wait_for_documents(self) -> None:
        enrich = self.generation.subscriptions(self.pipeline.settings.kafka).enrich
        ends = self.pipeline.log_ends()
        _until(lambda: not Lag(self.pipeline.admin.committed(enrich), ends).messages)

    def wait_for_results(self) -> None:
        self._waiter.wait(Progress(disable=True))


def _until(done: Callable[[], bool]) -> None:
    while not done():
        time.sleep(0.2)
