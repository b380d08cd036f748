"""Drives the real store as the agents do, with no Kafka between the steps."""

from functools import cached_property, partial
from itertools import count, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from benchmarks.snapshot import snapshot
from schemas.messages.codec import encode
from schemas.messages.pages import FetchedPage, ImportedPage
from schemas.settings.project import Settings
from schemas.settings.sources.sites import SiteRule
from schemas.settings.watches import ALL
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.stored import keep_model
from streams.emotion.series.refresh import refresh_series
from streams.enrich.analyzer import Analyzer
from streams.enrich.enricher import Arrival, Enricher
from streams.events.bursts.refresh import refresh_events
from streams.events.refresh import refresh_words_and_stories
from streams.store.dead_letters import write_dead_letters
from streams.store.generations import Catalogue
from streams.store.imports import write_receipts
from streams.store.spans import FINE_BUCKET
from streams.watches.changes import Change, together, touched_where
from streams.watches.filling import next_slice, note_filled, stamp
from streams.watches.membership import DocumentWriter
from tests.support.commands import Moodtide
from tests.support.names import unique_name

NOW = 1_790_000_000


def imported(rows, source="file", run="run"):
    return ImportedPage(
        source=source,
        file=f"{source}.jsonl",
        run=run,
        columns={},
        lines=list(range(1, len(rows) + 1)),
        body=msgspec.json.Encoder().encode_lines(rows),
    )


def article(date, text="本市今天举行了咖啡展览。", fetched_at=NOW, source="site"):
    return FetchedPage(
        source=source,
        layout="site_article",
        url="https://news.example.org/1.html",
        fetched_at=fetched_at,
        headers={"content-type": "text/html; charset=utf-8"},
        body=f"<html><body><h1>展览</h1><time>{date}</time><p>{text}</p></body></html>".encode(),
        rule=SiteRule(title="h1", date="time" if date else "", body="p"),
    )


class Stored:
    """A project that is in the store already, to read."""

    def __init__(self, clickhouse):
        self.clickhouse = clickhouse
        self.catalogue = Catalogue(clickhouse)

    @cached_property
    def generation(self):
        return self.catalogue.live()

    def select(self, sql):
        return [tuple(row) for row in self.catalogue.database.rows(sql)]

    def snapshot(self):
        return snapshot(self.clickhouse)


class Bench(Stored):
    def __init__(self, clickhouse, now=NOW, database=None, **settings):
        super().__init__(replace(clickhouse, database=database or unique_name()))
        self._now = now  # when its pages arrive
        analysis = Settings(**settings).analysis
        scorer = load_scorer(analysis.emotion.scorer, Path())
        self.catalogue.migrate()
        keep_model(self.catalogue.database, scorer)
        self._analyzer = Analyzer(scorer, analysis.vocabulary)
        self._begin(self.catalogue.create(1, analysis, scorer.name, "log"))

    def withdraw(self, *runs):
        """Goes on in a new, empty generation that passes over these imports."""
        old = self.generation
        withdrawn = old.withdrawn.union(runs)
        self._begin(
            self.catalogue.create(old.number + 1, old.analysis, old.model, "log", withdrawn)
        )
        return self

    def _begin(self, generation):
        self.generation = generation
        self.catalogue.switch(self.catalogue.pointer(), generation)
        self.database = self.generation.database
        # Queries must not lean on merges, which come when they come.
        self.database.run(f"SYSTEM STOP MERGES {self.database.name}.copies")
        self._enricher = Enricher(
            generation.number,
            generation.analysis,
            self._analyzer,
            self.catalogue.salt(),
            generation.withdrawn,
        )
        self._writer = DocumentWriter(generation)
        self._offsets = count()

    def write(self, *pages):
        """Returns the buckets that a notice would name."""
        return set().union(*self.touched_by(*pages).values())

    def touched_by(self, *pages):
        """Writes them, and returns the buckets by watch."""
        touched = []
        for page in pages:
            arrival = Arrival(0, next(self._offsets), self._now, encode(page))
            enriched = self._enricher.enrich(arrival)
            write_receipts(self.catalogue.database, enriched.receipts)
            touched.append(self._writer.write(enriched.versions))
            write_dead_letters(self.database, enriched.dead_letters)
        return together(touched)

    def changes(self, buckets, version=None):
        """For each watch that has ever had a document in these buckets."""
        version = next(self._offsets) if version is None else version
        among = f"{FINE_BUCKET} IN {{buckets:Array(UInt32)}}"
        touched = touched_where(self.database, among, buckets=list(buckets)) | {ALL: set(buckets)}
        return [Change(watch, own, version) for watch, own in sorted(touched.items())]

    def refresh(self, buckets, version=None, words=None):
        """`words` names the only watches that need hot words, which cost most of a refresh."""
        self.generation = generation = self.generation.current()
        changes = self.changes(buckets, version)
        refresh_series(generation, changes)
        if words is None:
            words = {ALL, *(entry.name for entry in generation.watch_list.entries)}
        refresh_events(generation, [Change(one, buckets, changes[0].version) for one in words])
        refresh_words_and_stories(generation, [one for one in changes if one.watch in words])

    def set_watches(self, **watches):
        """None removes one."""
        self.generation = self.generation.change_watches(lambda _: watches, "test")
        return self

    def fill(self, slices=None):
        """Fills in so many slices of history, or all, as the leading worker does."""
        generation = self.generation
        for piece in islice(iter(partial(next_slice, generation), None), slices):
            touched, version = stamp(generation, piece), next(self._offsets)
            names = [entry.name for entry in piece.entries]
            changes = [Change(name, touched[name], version) for name in names if touched[name]]
            refresh_series(generation, changes)
            refresh_words_and_stories(generation, changes)
            refresh_events(generation, [Change(name, touched[ALL], version) for name in names])
            note_filled(generation, piece.entries, piece.span[0])
        return self

    def feed(self, *pages, words=None):
        self.refresh(self.write(*pages), words=words)
        return self


class Asker(Moodtide):
    """Runs the commands for results on a bench, in this process."""

    __call__ = Moodtide.inline

    def __init__(self, bench, folder, settings=""):
        env = {
            "MOODTIDE_CLICKHOUSE_URL": bench.clickhouse.url,
            "MOODTIDE_CLICKHOUSE_USERNAME": bench.clickhouse.username,
            "MOODTIDE_CLICKHOUSE_PASSWORD": bench.clickhouse.password.reveal(),
            "MOODTIDE_CLICKHOUSE_DATABASE": bench.clickhouse.database,
        }
        super().__init__(folder, env)
        self.configure(settings)
