"""Each source of the settings, with what its role last said of it."""

import time
from typing import Literal

import msgspec

from moodtide.project import ProjectFolder
from moodtide.queries.catalog.gaps import GapRow, gap_row
from moodtide.queries.results import Live, Results
from moodtide.queries.status import (
    DeadLetters,
    FeedStatus,
    SourceStatus,
    crawl_status,
    dead_letter_status,
    feed_statuses,
)
from moodtide.queries.types import Moment
from moodtide.runtime.following import Following, read_following
from moodtide.runtime.local.services import service_pid
from schemas.messages.health import PAUSED_ADVICE, NodeHealth
from schemas.settings.sources import Source
from schemas.settings.sources.fed import FedSource, Inbox
from streams.core.grid import Grid
from streams.store.health import gaps_during
from streams.watches.coverage import documents_by_source
from streams.watches.selection import Selection

SILENCE_SECONDS = 180  # a scheduler and a feeder report at least once a minute
GAP_SECONDS = 30 * 86_400
RECENT_SECONDS = 7 * 86_400
MOST_GAPS = 5  # of one source

State = Literal[
    "collecting",
    "waiting",  # for its next poll, or for new rows
    "held",  # by the site: a captcha, a block or the like
    "paused",
    "starting",  # `run` is about to take it up
    "stopped",  # no role is at work on it
    "stale",  # its role was started apart from `run`, and has not read a change
]


class SourceRow(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    type: str
    paused: bool  # by the settings
    state: State
    crawl: SourceStatus | None
    feed: FeedStatus | None
    waits_for: list[str]  # the paused inboxes, which hold up the topic that this one shares
    gaps: list[GapRow]  # the latest first
    more_gaps: int


class Sources(msgspec.Struct, frozen=True, kw_only=True):
    # `run` follows the file. A scheduler that was started apart reads it only at its start.
    collector: Literal["run", "apart"] | None
    is_file_faulty: bool
    unstarted: list[str]  # roles
    sources: list[SourceRow]
    nodes: list[NodeHealth]
    dead_letters: list[DeadLetters]


def read_sources(live: Live) -> Sources:
    project, results, now = live.project, live.results(), int(time.time())
    settings, following = project.settings, read_following(project)
    crawl = crawl_status(results) if results else None
    has_kafka = bool(settings.kafka.servers or service_pid(project, "kafka"))

    def is_fresh(at: Moment | None) -> bool:
        return has_kafka and at is not None and now - at.timestamp() < SILENCE_SECONDS

    is_crawling = is_fresh(crawl.at if crawl else None)
    crawled = {one.name: one for one in crawl.sources} if crawl else {}
    fed = {one.name: one for one in feed_statuses(results)} if results else {}
    gaps = _gaps(results, now) if results else {}

    def row(source: Source | FedSource) -> SourceRow:
        name, own = source.name, gaps.get(source.name, [])
        if isinstance(source, FedSource):
            said, feed = None, fed.get(name)
            state = _fed_state(source, is_fresh(feed.looked_at if feed else None), following)
        else:
            said, feed = crawled.get(name), None
            state = _crawled_state(source, said, is_crawling, following)
        return SourceRow(
            name=name,
            type=str(source.__struct_config__.tag),
            paused=source.paused,
            state=state,
            crawl=said and _without_pause(said),
            feed=feed,
            waits_for=_holding_up(source, project),
            gaps=own[:MOST_GAPS],
            more_gaps=len(own[MOST_GAPS:]),
        )

    dead = dead_letter_status(results) if results else []
    names = {source.name for source in settings.sources}
    return Sources(
        collector="run" if following else "apart" if is_crawling else None,
        is_file_faulty=bool(file_problem(live)),
        unstarted=following.unstarted if following else [],
        sources=[row(source) for source in settings.sources],
        nodes=crawl.nodes if crawl and is_crawling else [],
        dead_letters=[one for one in dead if one.source in names],
    )


def file_problem(live: Live) -> str:
    """Why the settings file is not followed. It may quote the file."""
    following = read_following(live.project)
    return live.file.problem or (following.problem if following else "")


def recent_documents(live: Live) -> dict[str, int]:
    """By source, those posted in the last week, from the start of its first hour."""
    if not (results := live.results()):
        return {}
    now, hours = int(time.time()), Grid("1h", results.zone)
    span = hours.start(hours.number(now - RECENT_SECONDS)), now + 1
    return documents_by_source(results.generation.database, Selection(), span)


def _crawled_state(
    source: Source, said: SourceStatus | None, is_crawling: bool, following: Following | None
) -> State:
    is_heeded = said is not None and source.paused == (said.advice == PAUSED_ADVICE)
    if is_crawling and not following and not is_heeded and (said or not source.paused):
        return "stale"
    if source.paused:
        return "paused"
    if following and "scheduler" in following.unstarted:
        return "stopped"
    if not (said and is_crawling and is_heeded):
        return "starting" if following else "stopped"
    states: dict[str, State] = {"crawling": "collecting", "paused": "held"}
    return states.get(said.state, "waiting")


def _fed_state(source: FedSource, is_fed: bool, following: Following | None) -> State:
    if source.paused:
        return "paused"
    if following and "feeder" in following.unstarted:
        return "stopped"
    return "waiting" if is_fed else "starting" if following else "stopped"


def _without_pause(said: SourceStatus) -> SourceStatus:
    """The state says that already."""
    return msgspec.structs.replace(said, advice="") if said.advice == PAUSED_ADVICE else said


def _holding_up(source: Source | FedSource, project: ProjectFolder) -> list[str]:
    if not isinstance(source, Inbox) or source.paused:
        return []
    return [inbox.name for inbox in project.settings.inboxes if inbox.paused]


def _gaps(results: Results, now: int) -> dict[str, list[GapRow]]:
    found: dict[str, list[GapRow]] = {}
    gaps = gaps_during(results.catalogue.database, (now - GAP_SECONDS, now + 1))
    for gap in sorted(gaps, key=lambda gap: (gap.ends_at is not None, -gap.starts_at)):
        found.setdefault(gap.source, []).append(gap_row(results, gap))
    return found
