"""A project's topics and tables, made ready for whoever is about to write to them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import TypeVar

from msgspec.structs import replace

from moodtide.project import ProjectFolder
from moodtide.runtime.drift import advice, differences, settings_for, watch_file
from moodtide.runtime.ledger import Bookkeeper
from moodtide.runtime.local.services import connected
from moodtide.terminal import warn
from producers.kafka.admin import KafkaAdmin, Offsets
from schemas.errors import MoodtideError, ServiceAwayError, ServiceError
from schemas.messages.ledger import ledger_topic
from schemas.messages.topics import Topic, Topics, inbox_topic
from schemas.retry import StoppedError, retry_until_available
from schemas.settings.project import ClickHouseSettings, KafkaSettings, Settings
from schemas.settings.watches import Watch
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.scoring.stored import keep_model, stored_scorer
from streams.events.upgrading import upgrade_results
from streams.store.documents import has_documents
from streams.store.generations import Catalogue, Generation
from streams.store.migrations import migrate
from streams.store.watch_lists import WatchList

T = TypeVar("T")

FIRST_ANSWER_SECONDS = 10


def topics_of(kafka: KafkaSettings, live: Generation) -> list[Topic]:
    windows = live.subscriptions(kafka).windows.values()
    return [*Topics(kafka), ledger_topic(kafka), *(agent.topic for agent in windows)]


def _results_of(project: ProjectFolder) -> tuple[str, str]:
    return project.settings.clickhouse.url, project.settings.clickhouse.database


def _lay_out(clickhouse: ClickHouseSettings) -> None:
    """Makes a new project's tables, which need no Kafka. `prepare` makes whatever this does not."""
    catalogue = Catalogue(clickhouse)
    with suppress(ServiceAwayError):
        if not catalogue.exists():
            catalogue.migrate()
            migrate(catalogue.database_of(1), "generation", catalogue.database.name)


@dataclass(frozen=True)
class Pipeline:
    project: ProjectFolder
    settings: Settings  # the project's, with the addresses of any local services
    stop: Event

    @classmethod
    @contextmanager
    def open(cls, project: ProjectFolder, stop: Event | None = None) -> Iterator["Pipeline"]:
        """Whatever is erased or withdrawn inside is in the log's ledger when this ends."""
        with connected(project, kafka=True, clickhouse=True, meanwhile=_lay_out) as settings:
            pipeline = cls(project, settings, stop or Event())
            try:
                yield pipeline
            except MoodtideError:
                with suppress(ServiceError):  # then the next `prepare` does it
                    pipeline.bookkeeper.log_changes()
                raise
            if pipeline.stop.is_set():  # it may not wait for a service, so it cannot promise
                raise StoppedError
            pipeline.retry(pipeline.bookkeeper.log_changes)

    @cached_property
    def admin(self) -> KafkaAdmin:
        return KafkaAdmin(self.settings.kafka)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.settings.clickhouse)

    @cached_property
    def bookkeeper(self) -> Bookkeeper:
        return Bookkeeper(self.settings.kafka, self.admin, self.catalogue)

    @cached_property
    def topics(self) -> Topics:
        return Topics(self.settings.kafka)

    @cached_property
    def scorer(self) -> Scorer:
        """The scorer that today's settings choose."""
        return load_scorer(self.settings.emotion.scorer, self.project.folder)

    def scorer_of(self, generation: Generation) -> Scorer:
        database, folder = self.catalogue.database, self.project.folder
        return self.retry(lambda: stored_scorer(database, generation, folder))

    def retry(self, action: Callable[[], T]) -> T:
        return retry_until_available(action, self.stop)

    def prepare(self) -> Generation:
        """Creates or upgrades whatever is missing, and returns the live generation."""
        inbox = [inbox_topic(self.settings.kafka)] if self.settings.inboxes else []
        self.admin.create_missing([*self.topics, self.bookkeeper.topic, *inbox])
        self.catalogue.migrate()
        self.bookkeeper.reconcile()
        if self.catalogue.pointer() is None:
            self.catalogue.switch(None, self.new_generation(1))
            self.bookkeeper.reconcile()
        return self.make_ready(self.catalogue.all_made()[self.catalogue.point_views().live])

    def prepare_for_pages(self) -> Generation:
        """Like `prepare`, but also checks the log, and applies its retention and the watches."""
        live = self.prepare()
        live.check_log(self.log_id())
        self.admin.set_retention(self.topics.pages)
        with suppress(ServiceError):  # then `status` says what is left to do
            self.admin.require_majority(topics_of(self.settings.kafka, live))
        live = self.apply_watches(live)
        today = replace(self.settings.analysis, watches=live.analysis.watches)
        if self.is_blank(live) and differences(live, today, self.scorer.name):
            # With nothing stored, a replay would have nothing to do but this.
            pointer = self.catalogue.pointer()
            live = self.make_ready(self.new_generation(watches=live.watch_list))
            self.catalogue.switch(pointer, live)
        return live

    def apply_watches(self, generation: Generation) -> Generation:
        """Stores the settings file's watches. A worker then fills in the history of any change.

        The file is read after the stored list, so that a change made meanwhile is never undone.
        """

        def changes(stored: WatchList) -> dict[str, Watch | None]:
            if not self.project.is_written:
                return {}
            now = self.project.read_again()
            is_for_these_results = _results_of(now) == _results_of(self.project)
            return watch_file(now).changes(stored) if is_for_these_results else {}

        return generation.change_watches(changes, watch_file(self.project).owner)

    def ready(self) -> Generation:
        """Like `prepare_for_pages`, but soon gives up, so that a wrong address does not hang."""
        give_up_at = time.monotonic() + FIRST_ANSWER_SECONDS

        def attempt() -> Generation:
            try:
                return self.prepare_for_pages()
            except ServiceAwayError as error:
                if time.monotonic() < give_up_at:
                    raise
                raise ServiceError(
                    f"{error}. If it is running, check its address and whether it demands TLS."
                ) from error

        return self.retry(attempt)

    def is_new(self) -> bool:
        """Whether it is a local project that has no generation yet, and so no worker either."""
        own, catalogue = self.project.settings, self.catalogue
        if own.kafka.servers or own.clickhouse.url:
            return False
        return not self.retry(lambda: catalogue.exists() and catalogue.pointer())

    def is_blank(self, generation: Generation) -> bool:
        return not any(self.log_ends().values()) and not has_documents(generation.database)

    def differences(self, generation: Generation) -> list[str]:
        return differences(generation, settings_for(self.project, generation), self.scorer.name)

    def warn_of_drift(self, generation: Generation) -> None:
        if found := self.differences(generation):
            warn(advice(found))

    def new_generation(
        self, number: int | None = None, watches: WatchList | None = None
    ) -> Generation:
        """With today's settings, and with today's watches unless others are given."""
        number = number or max(self.catalogue.all_made()) + 1
        keep_model(self.catalogue.database, self.scorer)
        watches = watches or WatchList.first(self.settings.analysis.watches)
        analysis = replace(self.settings.analysis, watches=watches.watches)
        return self.catalogue.create(
            number, analysis, self.scorer.name, self.log_id(), self.withdrawn(), watches.owners
        )

    def withdrawn(self) -> frozenset[str]:
        """The live generation's withdrawn imports, unless the log knows of later changes."""
        return self.bookkeeper.reconcile().withdrawn

    def make_ready(self, generation: Generation) -> Generation:
        self.catalogue.migrate(generation)
        upgrade_results(generation)
        windows = generation.subscriptions(self.settings.kafka).windows.values()
        self.admin.create_missing(agent.topic for agent in windows)
        return generation

    def log_id(self) -> str:
        return self.admin.identity(self.topics.pages)

    def log_ends(self) -> Offsets:
        return self.admin.ends(self.topics.pages)
