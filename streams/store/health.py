"""The scheduler's snapshots of nodes, sources and gaps."""

from collections.abc import Container, Mapping, Sequence

import msgspec

from schemas.messages.health import CrawlHealth, Gap, NodeHealth, SourceHealth
from streams.core.grid import Span
from streams.store.clickhouse import Database

_TABLES: dict[str, tuple[str, type[msgspec.Struct]]] = {
    "nodes": ("node_health", NodeHealth),
    "sources": ("source_health", SourceHealth),
    "gaps": ("gap_reports", Gap),
}


def write_health(project: Database, snapshots: Sequence[CrawlHealth]) -> None:
    for part, (table, kind) in _TABLES.items():
        rows = [
            [f"{snapshot.at:.3f}", *msgspec.structs.astuple(item)]
            for snapshot in snapshots
            for item in getattr(snapshot, part)
        ]
        project.insert(table, ["at", *kind.__struct_fields__], rows)


def read_health(project: Database) -> CrawlHealth | None:
    """Returns the latest snapshot, with every gap ever reported."""
    at = project.value("SELECT toUnixTimestamp64Milli(max(at)) FROM source_health")
    if not at:
        return None
    latest = f"FINAL WHERE at = fromUnixTimestamp64Milli(toInt64({at:d})) ORDER BY name"
    parts = {
        "nodes": _read(project, NodeHealth, f"node_health {latest}"),
        "sources": _read(project, SourceHealth, f"source_health {latest}"),
        "gaps": _read(project, Gap, "gaps ORDER BY starts_at, source, reason"),
    }
    return msgspec.convert({"at": at / 1000, **parts}, CrawlHealth)


def gaps_during(project: Database, span: Span) -> list[Gap]:
    start, end = span
    overlapping = f"starts_at < {end:d} AND (ends_at IS NULL OR ends_at > {start:d})"
    rows = _read(project, Gap, f"gaps WHERE {overlapping} ORDER BY starts_at, source, reason")
    return msgspec.convert(rows, list[Gap])


def open_gaps(project: Database) -> list[Gap]:
    return msgspec.convert(_read(project, Gap, "gaps WHERE ends_at IS NULL"), list[Gap])


def write_gaps(project: Database, gaps: Sequence[Gap], at: float) -> None:
    """For the sources that no scheduler reports on."""
    write_health(project, [CrawlHealth(at=at, nodes=[], sources=[], gaps=list(gaps))])


def _read(project: Database, kind: type[msgspec.Struct], source: str) -> list[dict[str, object]]:
    names = kind.__struct_fields__
    rows = project.rows(f"SELECT {', '.join(names)} FROM {source}")
    return [dict(zip(names, row, strict=True)) for row in rows]


def write_lag(
    project: Database, at: int, messages: Mapping[str, int], unstaffed: Container[str] = ()
) -> None:
    """`messages` are by agent. The `unstaffed` agents run in no worker."""
    rows = [[at, agent, lag, agent in unstaffed] for agent, lag in messages.items()]
    project.insert("lag_reports", ["at", "agent", "messages", "unstaffed"], rows)
