"""How a project is doing: what is stored, what is missing, and what to do about it."""

import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import msgspec

from moodtide.actions.erasing import erasure_notice
from moodtide.queries.results import Results, Row
from moodtide.runtime.drift import advice, differences
from moodtide.runtime.local.services import connected, service_pid
from moodtide.runtime.waiting import behind
from producers.kafka.admin import KafkaAdmin
from schemas.errors import MoodtideError, ServiceError
from schemas.messages.health import CrawlHealth
from schemas.messages.topics import Topics
from schemas.settings.project import KafkaSettings
from streams.core.grid import Span
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.series.sql import count_documents, extent
from streams.store.dead_letters import DeadLetterCount, count_dead_letters
from streams.store.generations import Generation
from streams.store.health import read_health

FLOOD_LETTERS = 50  # from one source
FLOOD_SECONDS = 3600
_TIME_KEYS = {"at", "last_at", "last_page_at", "starts_at", "ends_at"}


class LogStatus(msgspec.Struct, frozen=True):
    pages: int
    working: bool  # whether a worker is in the enrich group
    lag: dict[str, int]  # messages, by agent


class Status(msgspec.Struct, frozen=True, kw_only=True):
    generation: int
    previous: int | None
    unfinished: list[int]  # generations of a replay that is running, was cut off or was a dry run
    model: str
    documents: dict[str, int]  # by watch
    span: Span | None
    results_bytes: int
    log_bytes: int | None  # known only for the local Kafka
    retention_days: float | None
    log: LogStatus | None  # None where Kafka is not up
    crawl: CrawlHealth | None
    dead_letters: list[DeadLetterCount]
    warnings: list[str]


def read_status(results: Results) -> Status:
    project, catalogue, generation = results.project, results.catalogue, results.generation
    pointer, kept = catalogue.pointer(), catalogue.kept()
    previous = pointer.previous if pointer and pointer.previous in kept else None
    warnings = [*_drift(results), *_floods(generation)]
    warnings += filter(None, (results.backlog_notice(), erasure_notice(catalogue, generation)))
    log = None
    local = not project.settings.kafka.servers
    # A query never waits for Kafka to start.
    if not local or service_pid(project, "kafka"):
        try:
            with connected(project, kafka=True) as settings:
                log = _read_log(settings.kafka, generation)
        except ServiceError as error:
            warnings.append(str(error))
    watches = {watch.name: 0 for watch in generation.recipe.watches}
    return Status(
        generation=generation.number,
        previous=previous,
        unfinished=[number for number in kept if number not in (generation.number, previous)],
        model=generation.model,
        documents=watches | count_documents(generation.database),
        span=extent(generation.database),
        results_bytes=catalogue.bytes_on_disk(),
        log_bytes=_bytes_in(project.state_folder / "kafka") if local else None,
        retention_days=project.settings.kafka.retention_days,
        log=log,
        crawl=read_health(catalogue.database),
        dead_letters=count_dead_letters(generation.database),
        warnings=warnings,
    )


def status_row(results: Results, status: Status) -> Row:
    """For other programs."""
    row: Row = msgspec.to_builtins(status)
    row["span"] = status.span and [results.moment(time) for time in status.span]
    row["dead_letters"] = [dead._asdict() for dead in status.dead_letters]
    crawl = row["crawl"] or {}
    crawl.pop("schema", None)
    for part in (crawl, *crawl.get("sources", ()), *crawl.get("gaps", ()), *row["dead_letters"]):
        part |= {key: results.moment(int(part[key])) for key in _TIME_KEYS if part.get(key)}
    return row


def _drift(results: Results) -> list[str]:
    settings = results.project.settings
    try:
        model = load_scorer(settings.emotion.scorer, results.project.folder).name
    except MoodtideError as error:
        return [str(error)]
    found = differences(results.generation, settings.recipe, model)
    return [advice(found)] if found else []


def _floods(generation: Generation) -> list[str]:
    recent: Counter[str] = Counter()
    for count in count_dead_letters(generation.database, since=int(time.time()) - FLOOD_SECONDS):
        recent[count.source] += count.letters
    return [
        f"A flood of dead letters: {letters:,} from {source or 'an unknown source'} in the last "
        "hour. If a layout or a rule is at fault, mend it, and `moodtide replay` tries them again."
        for source, letters in recent.most_common()
        if letters >= FLOOD_LETTERS
    ]


def _read_log(kafka: KafkaSettings, generation: Generation) -> LogStatus:
    admin, pages = KafkaAdmin(kafka), Topics(kafka).pages
    generation.check_log(admin.identity(pages))
    groups = generation.subscriptions(kafka)
    agents = {"enrich": groups.enrich, "emotion": groups.emotion, "hot words": groups.hotwords}
    return LogStatus(
        pages=behind(admin.starts(pages), admin.ends(pages)),
        working=admin.has_members(groups.enrich),
        lag={
            name: behind(admin.committed(agent), admin.ends(agent.topic))
            for name, agent in agents.items()
        },
    )


def _bytes_in(folder: Path) -> int:
    """In blocks, because Kafka's index files are large and mostly holes."""
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_blocks * 512
    return total
