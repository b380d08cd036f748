"""How a project is doing: what is stored, what is missing, and what to do about it."""

import time
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import convert
from msgspec.structs import asdict

from moodtide.queries.catalog.gaps import GapRow, gap_row
from moodtide.queries.caveats import filling_notices, loss_notice
from moodtide.queries.corrections import correction_notices
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from moodtide.runtime.drift import advice, differences, settings_for
from moodtide.runtime.local.services import connected, service_pid
from moodtide.runtime.pipeline import topics_of
from moodtide.runtime.retention import note_lost_pages
from moodtide.runtime.waiting import worker_command
from moodtide.terminal import clock, counted
from producers.kafka.admin import KafkaAdmin
from schemas.errors import MoodtideError, ServiceError
from schemas.messages.health import NodeHealth
from schemas.messages.lag import Lag
from schemas.messages.topics import ROLES, Topics
from schemas.settings.project import Settings
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.series.sql import count_documents, extent
from streams.store.dead_letters import count_dead_letters
from streams.store.erased_imports import count_leftovers
from streams.store.erasures import erased_so_far
from streams.store.feed_reports import FeedReport, Problem, last_arrivals, read_feed_reports
from streams.store.generations import Catalogue, Generation

FLOOD_LETTERS = 50  # from one source
FLOOD_SECONDS = 3600


class LogStatus(msgspec.Struct, frozen=True):
    pages: int
    working: bool  # whether a worker is in the enrich group
    unstaffed: list[str]  # the roles that have no worker
    lag: dict[str, int]  # messages, by agent


class SourceStatus(msgspec.Struct, frozen=True):
    name: str
    state: str
    advice: str
    queued: int
    pages: int
    failed: int
    last_page_at: Moment | None


class CrawlStatus(msgspec.Struct, frozen=True):
    at: Moment
    nodes: list[NodeHealth]
    sources: list[SourceStatus]
    gaps: list[GapRow]


class FeedStatus(msgspec.Struct, frozen=True):
    """A folder or an inbox."""

    name: str
    type: str
    looked_at: Moment | None  # by a feeder, which says so every minute
    files: int | None
    last_rows_at: Moment | None
    problems: list[Problem]
    more_problems: int


class DeadLetters(msgspec.Struct, frozen=True):
    """Those of one source and reason. `origin` and what follows it describe the first."""

    source: str
    reason: str
    letters: int
    last_at: Moment
    origin: str
    item: str
    detail: str
    traceback: str  # of a page that crashed or hung its reader


class Status(msgspec.Struct, frozen=True, kw_only=True):
    generation: int
    previous: int | None
    unfinished: list[int]  # generations of a replay that is running, was cut off or was a dry run
    model: str
    documents: dict[str, int]  # by watch
    span: tuple[Moment, Moment] | None
    results_bytes: int
    log_bytes: int | None  # known only for the local Kafka
    retention_days: float | None
    log: LogStatus | None  # None where Kafka is not up
    crawl: CrawlStatus | None
    feeds: list[FeedStatus] = []
    dead_letters: list[DeadLetters]
    warnings: list[str]


def read_status(results: Results) -> Status:
    project, catalogue, generation = results.project, results.catalogue, results.generation
    pointer, kept = catalogue.pointer(), catalogue.kept()
    previous = pointer.previous if pointer and pointer.previous in kept else None
    warnings = [*_drift(results), *_floods(generation), *_leftovers(catalogue, generation)]
    warnings += filter(None, (results.backlog_notice(), erasure_notice(catalogue, generation)))
    warnings += (*correction_notices(results), *filling_notices(results))
    log = None
    local = not project.settings.kafka.servers
    # A query never waits for Kafka to start.
    if not local or service_pid(project, "kafka"):
        try:
            with connected(project, kafka=True) as settings:
                admin = KafkaAdmin(settings.kafka)
                log = _read_log(settings, admin, catalogue, generation)
                warnings += _unstaffed(log.unstaffed)
                warnings += admin.replica_warnings(topics_of(settings.kafka, generation))
        except ServiceError as error:
            warnings.append(str(error))
    warnings += filter(None, [loss_notice(results)])
    watches = {watch.name: 0 for watch in generation.analysis.watches}
    stored = extent(generation.database)
    return Status(
        generation=generation.number,
        previous=previous,
        unfinished=[number for number in kept if number not in (generation.number, previous)],
        model=generation.model,
        documents=watches | count_documents(generation.database),
        span=(results.moment(stored[0]), results.moment(stored[1])) if stored else None,
        results_bytes=catalogue.bytes_on_disk(),
        log_bytes=_bytes_in(project.state_folder / "kafka") if local else None,
        retention_days=project.settings.kafka.retention_days,
        log=log,
        crawl=crawl_status(results),
        feeds=feed_statuses(results),
        dead_letters=dead_letter_status(results),
        warnings=warnings,
    )


def erasure_notice(catalogue: Catalogue, generation: Generation) -> str:
    """Explains why a document that arrives may not be stored. Empty if nothing was ever erased."""
    ids, cutoff = erased_so_far(catalogue.database)
    parts = [counted(ids, "erased id")] if ids else []
    if cutoff:
        parts.append(
            f"all before {clock(datetime.fromtimestamp(cutoff, generation.analysis.zone))}"
        )
    return f"Shut out by `moodtide erase`: {', and '.join(parts)}." if parts else ""


def crawl_status(results: Results) -> CrawlStatus | None:
    """A snapshot of no sources is never stored, so the last one outlives the last source."""
    settings = results.project.settings
    may_crawl = settings.crawled or settings.clickhouse.url  # or another machine's file may
    if not (may_crawl and (health := results.crawl_health())):
        return None
    return CrawlStatus(
        at=results.moment(int(health.at)),
        nodes=health.nodes,
        sources=[
            convert(
                asdict(one) | {"last_page_at": results.moment_if_any(one.last_page_at)},
                SourceStatus,
            )
            for one in health.sources
        ],
        gaps=[gap_row(results, gap) for gap in health.gaps],
    )


def feed_statuses(results: Results) -> list[FeedStatus]:
    if not (sources := results.project.settings.fed):
        return []
    project = results.catalogue.database
    reports, arrivals = read_feed_reports(project), last_arrivals(project)
    return [
        FeedStatus(
            name=source.name,
            type=str(source.__struct_config__.tag),
            looked_at=results.moment_if_any(int(report.at) or None),
            files=report.files,
            last_rows_at=results.moment_if_any(arrivals.get(source.name)),
            problems=report.problems,
            more_problems=report.more_problems,
        )
        for source in sources
        for report in [reports.get(source.name) or FeedReport(source=source.name, at=0)]
    ]


def dead_letter_status(results: Results) -> list[DeadLetters]:
    return [
        convert(dead._asdict() | {"last_at": results.moment(dead.last_at)}, DeadLetters)
        for dead in count_dead_letters(results.generation.database)
    ]


def _drift(results: Results) -> list[str]:
    """A server outlasts edits of the watches, so it reads the settings again."""
    try:
        project = results.project.read_again()
        model = load_scorer(project.settings.emotion.scorer, project.folder).name
    except MoodtideError as error:
        return [str(error)]
    found = differences(results.generation, settings_for(project, results.generation), model)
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


def _leftovers(catalogue: Catalogue, generation: Generation) -> list[str]:
    withdrawn, early = count_leftovers(catalogue.database, generation.withdrawn)
    held = [f"the rows of {counted(withdrawn, 'withdrawn import')}"] if withdrawn else []
    if early:
        held.append(
            f"the path and unused columns of {counted(early, 'import')} by an earlier version"
        )
    remedy = "`moodtide erase --leftovers` removes them."
    return [f"The log may still hold {', and '.join(held)}. {remedy}"] if held else []


def _unstaffed(roles: list[str]) -> list[str]:
    """With no worker at all, `working` says enough."""
    if len(roles) in (0, len(ROLES)):
        return []
    command = " ".join(worker_command(roles))
    return [f"No worker has the role {' or '.join(roles)}. `moodtide {command}` starts one."]


def _read_log(
    settings: Settings, admin: KafkaAdmin, catalogue: Catalogue, generation: Generation
) -> LogStatus:
    kafka = settings.kafka
    pages = Topics(kafka).pages
    generation.check_log(admin.identity(pages))
    note_lost_pages(settings, admin, catalogue)  # no worker may be there to notice
    groups = generation.subscriptions(kafka)
    unstaffed = groups.unstaffed(admin.groups_with_members())
    return LogStatus(
        pages=Lag(admin.starts(pages), admin.ends(pages)).messages,
        working="enrich" not in unstaffed,
        unstaffed=unstaffed,
        lag={
            name.replace("hotwords", "hot words"): admin.lag(agent).messages
            for name, agent in groups.agents.items()
        },
    )


def _bytes_in(folder: Path) -> int:
    """In blocks, because Kafka's index files are large and mostly holes."""
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_blocks * 512
    return total
