"""How each folder and inbox is doing, as the feeder leaves it for `status`."""

import msgspec

from streams.store.clickhouse import Database


class Problem(msgspec.Struct, frozen=True):
    """It quotes no row, so `erase` has nothing to remove from it."""

    place: str  # a path within the folder, or a message's offset; empty for the whole source
    reason: str


class FeedReport(msgspec.Struct, frozen=True, kw_only=True):
    source: str
    at: float
    files: int | None = None  # None for an inbox
    problems: list[Problem] = []
    more_problems: int = 0
    rejected_at: float = 0  # when an inbox last rejected a message


def write_feed_report(project: Database, report: FeedReport) -> None:
    row = [report.source, f"{report.at:.3f}", msgspec.json.encode(report).decode()]
    project.insert("feed_reports", ["source", "at", "report"], [row])


def read_feed_reports(project: Database) -> dict[str, FeedReport]:
    rows = project.rows("SELECT source, report FROM feed_reports FINAL")
    return {source: msgspec.json.decode(report, type=FeedReport) for source, report in rows}


def last_arrivals(project: Database) -> dict[str, int]:
    """When each source's latest imported page reached the log."""
    sql = "SELECT source, toUnixTimestamp(max(arrived_at)) FROM imported_pages GROUP BY source"
    return {source: int(at) for source, at in project.rows(sql)}
