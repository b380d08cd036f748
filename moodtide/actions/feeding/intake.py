"""Takes fed rows to the log, with the checks and the redaction that `import` applies."""

import logging
import random
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from datetime import datetime
from itertools import count
from pathlib import PurePosixPath

import xxhash
from msgspec.structs import asdict, replace

from moodtide.actions.erasing.imports import clear_late_pages
from moodtide.actions.importing.former_ids import learn
from moodtide.actions.importing.tally import Tally
from moodtide.runtime.pipeline import Pipeline
from producers.feeding.batches import Item, batches_of
from producers.importing.files import ImportFile
from producers.importing.names import run_with_digests
from producers.importing.plans import Choices
from producers.kafka.publisher import Publisher
from producers.sources.parsed import Rejection
from producers.sources.redaction.rows import redact_rows
from producers.sources.rows.guarded import GuardedParser
from producers.sources.rows.pages import KEYS
from schemas.errors import SettingsError
from schemas.formats.charsets import codec_of
from schemas.messages.codec import encode
from schemas.messages.pages import ImportedPage
from schemas.pulse import PULSE
from schemas.settings.sources.fed import FedSource, Inbox
from streams.store.erasures import Erasures
from streams.store.former_ids import FormerIds
from streams.store.generations import Generation

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Receipt:
    accepted: int
    rejected: list[Rejection]


class Intake:
    """For one thread at a time. A call that raises `ServiceAwayError` may be repeated."""

    def __init__(self, pipeline: Pipeline, parser: GuardedParser) -> None:
        self.pipeline, self._parser = pipeline, parser
        self._erasures = Erasures(pipeline.catalogue.database)
        self._publisher: Publisher | None = None
        self._former: dict[int, FormerIds] = {}  # by generation

    @classmethod
    @contextmanager
    def open(cls, pipeline: Pipeline) -> Iterator["Intake"]:
        for source in pipeline.settings.fed:
            choices_of(source)
        with closing(GuardedParser()) as parser:
            yield cls(pipeline, parser)

    def checked(
        self, file: ImportFile, on_rejection: Callable[[Rejection], None]
    ) -> Iterator[ImportedPage]:
        """A page comes after the rejections of its rows."""
        live = self.pipeline.catalogue.live()
        learn(self._former_ids(live), [file], self.pipeline.retry)
        for page, _ in Tally(file, None, live.analysis.zone, on_rejection).pages(self._parser):
            yield page

    def send(self, path: str, pages: Sequence[ImportedPage]) -> None:
        """Returns when Kafka has them. `path` is what `import --undo` knows them by."""
        PULSE.beat()
        if not pages:
            return
        pipeline = self.pipeline
        live, marks, erased = (
            pipeline.catalogue.live(),
            pipeline.log_ends(),
            self._erasures.current(),
        )
        run, name = run_of(path, live.withdrawn), PurePosixPath(path).name
        # One that has failed may still hold messages, and so is not used again.
        publisher, self._publisher = self._publisher or Publisher(pipeline.settings.kafka), None
        renamed = map(self._former_ids(live).rename, pages)
        for turn, page in enumerate(renamed, random.randrange(len(marks))):
            left = page if erased.is_empty else redact_rows(page, erased, live.analysis.zone)[0]
            message = encode(replace(left, file=name, run=run))
            publisher.send(pipeline.topics.pages, turn % len(marks), message)
        publisher.finish()
        self._publisher = publisher
        if pipeline.retry(self._erasures.current) is not erased:
            for place in clear_late_pages(pipeline, marks):
                log.warning("Still pending: %s", place)

    def take(self, inbox: Inbox, items: Iterable[Item], place: str) -> Receipt:
        """A day's documents make one import."""
        rejected: list[Rejection] = []
        pages: list[ImportedPage] = []
        items, zone = list(items), self.pipeline.settings.zone
        for batch in batches_of(items, place, inbox.name, choices_of(inbox)):
            if isinstance(batch, Rejection):
                rejected.append(batch)
            else:
                pages += self.checked(batch, rejected.append)
        self.send(f"inbox:{inbox.name}/{datetime.now(zone).date()}", pages)
        return Receipt(len(items) - len(rejected), sorted(rejected, key=number_of))

    def _former_ids(self, live: Generation) -> FormerIds:
        if live.number not in self._former:
            self._former = {live.number: FormerIds(self.pipeline.catalogue.database, live.database)}
        return self._former[live.number]

    def prepare(self) -> None:
        """Makes the topics and tables, unless they are there."""
        catalogue = self.pipeline.catalogue
        if not (catalogue.exists() and catalogue.pointer()):
            self.pipeline.prepare()
        catalogue.live().check_log(self.pipeline.log_id())


def number_of(rejection: Rejection) -> int:
    return int(rejection.item.rpartition(" ")[2])


def run_of(path: str, withdrawn: Collection[str]) -> str:
    """All that comes by one path is one import, until that is withdrawn."""
    seeds = (xxhash.xxh3_64_hexdigest(f"{number} {path}".encode()) for number in count())
    return next(run for seed in seeds if (run := run_with_digests(seed, path)) not in withdrawn)


def choices_of(source: FedSource) -> Choices:
    for key in sorted(source.columns.keys() - set(KEYS)):
        raise SettingsError(
            f"The columns of {source.name}: {key!r} is no key. The keys: {', '.join(KEYS)}."
        )
    given = asdict(source)
    if given.get("encoding"):
        given["encoding"] = codec_of(given["encoding"])
    return Choices(**{one.name: given[one.name] for one in fields(Choices) if one.name in given})
