"""Stores a long history cheaply: a few real days, after many copies of the first of them."""

import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from benchmarks.posts import Row, read_posts, write_posts
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from producers.importing.files import ImportFile
from producers.sources.parsed import Rejection
from schemas.messages.codec import encode
from schemas.settings.watches import ALL
from streams.core.grid import SECONDS, Grid, Span
from streams.emotion.scoring.loading import builtin_scorer
from streams.emotion.series.refresh import refresh_series
from streams.enrich.analyzer import Analyzer
from streams.enrich.enricher import Arrival, Enricher
from streams.events.refresh import refresh_words_and_stories
from streams.store.clickhouse import Database
from streams.store.generations import Catalogue, Generation
from streams.store.imports import write_receipts
from streams.store.spans import during
from streams.watches.changes import Change, touched_where
from streams.watches.membership import DocumentWriter

REAL_DAYS = 4
DAY = SECONDS["1d"]  # the default time zone has no summer time
_DAYS_AN_INSERT = 12
# For each table, which rows are the first day's, and what differs in a copy so many days `back`.
_COPIED = {
    "copies": ("posted_at", f"posted_at - back * {DAY} AS posted_at, concat(id, '-', back) AS id"),
    "term_counts": ("day", f"day - back * {DAY} AS day, newest - back * {DAY} AS newest"),
    "word_lists": (
        "if(span = 'day', toUInt32(starts_at), 0)",
        f"slot - back AS slot, starts_at - back * {DAY} AS starts_at, "
        f"ends_at - back * {DAY} AS ends_at",
    ),
}

_versions = count(1)


def store_history(project: ProjectFolder, posts: Path, documents: int) -> None:
    rows = read_posts(posts)
    dates = sorted({row["posted_at"][:10] for row in rows})[-REAL_DAYS:]
    rows = [row for row in rows if row["posted_at"][:10] in dates]
    a_day = sum(row["posted_at"].startswith(dates[0]) for row in rows)
    copies = max(0, -((len(rows) - documents) // a_day))
    with connected(project, clickhouse=True) as settings:
        catalogue = Catalogue(settings.clickhouse)
        catalogue.migrate()
        generation = catalogue.create(1, settings.analysis, builtin_scorer().name, "no log")
        catalogue.switch(None, generation)

        _step(f"Reading {len(rows):,} real posts")
        times = _enrich(catalogue, generation, rows, project.folder)
        days = Grid("1d", generation.analysis.zone)
        first = days.span(days.number(min(times)))
        _step(f"Copying the first day to the {copies} days before it")
        refresh_words_and_stories(generation, _changes(generation, first))
        _copy_back(generation.database, first, copies)
        _step("Working out the series and the latest words")
        refresh_series(generation, _changes(generation, (0, max(times) + 300)))
        refresh_words_and_stories(generation, _changes(generation, (first[0], max(times) + 300)))
        _step("Waiting for the engine's merges")
        while generation.database.value("SELECT count() FROM system.merges"):
            time.sleep(1)


def _changes(generation: Generation, span: Span) -> list[Change]:
    touched = touched_where(generation.database, during("posted_at", span))
    return [Change(watch, buckets, next(_versions)) for watch, buckets in touched.items()]


def _enrich(
    catalogue: Catalogue, generation: Generation, rows: Sequence[Row], folder: Path
) -> set[int]:
    reader = Analyzer(builtin_scorer())
    enricher = Enricher(generation.number, generation.analysis, reader, catalogue.salt())
    path = write_posts(folder / "posts.jsonl", rows)
    times: set[int] = set()
    writer = DocumentWriter(generation)
    for offset, page in enumerate(ImportFile(path).pages()):
        assert not isinstance(page, Rejection)
        enriched = enricher.enrich(Arrival(0, offset, int(time.time()), encode(page)))
        write_receipts(catalogue.database, enriched.receipts)
        times |= writer.write(enriched.versions)[ALL]
    path.unlink()
    return times


def _copy_back(database: Database, day: Span, copies: int) -> None:
    for nearest in range(1, copies + 1, _DAYS_AN_INSERT):
        backs = f"range({nearest}, {min(nearest + _DAYS_AN_INSERT, copies + 1)})"
        for table, (column, changes) in _COPIED.items():
            database.run(
                f"INSERT INTO {table} SELECT * EXCEPT back REPLACE ({changes}) FROM ("
                f"SELECT *, arrayJoin({backs}) AS back FROM {table} FINAL "
                f"WHERE {during(column, day)})"
            )


def _step(name: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {name}", flush=True)
