"""How far the log has been read, and which pages Kafka deleted before that."""

from collections.abc import Mapping
from dataclasses import dataclass

from streams.store.clickhouse import Database

_OF_LOG = "WHERE log_id = {log:String} GROUP BY partition"


@dataclass(frozen=True)
class Reading:
    """Of one log. Its offsets are by partition."""

    project: Database
    log_id: str

    def accounted(self) -> dict[int, int]:
        """The offsets before which every page is known to be either read or lost."""
        rows = self.project.rows(
            "SELECT partition, max(offset) FROM (SELECT log_id, partition, offset FROM read_marks "
            f"UNION ALL SELECT log_id, partition, until FROM lost_pages) {_OF_LOG}",
            log=self.log_id,
        )
        return {row[0]: row[1] for row in rows}

    def caught_up_at(self, partition: int) -> int:
        """When all of the partition was last known to be read, or else when the project began."""
        return int(
            self.project.value(
                "SELECT greatest(max(at), (SELECT min(created_at) FROM generations)) "
                "FROM read_marks WHERE log_id = {log:String} AND partition = {partition:UInt32}",
                log=self.log_id,
                partition=partition,
            )
        )

    def mark_read(self, ends: Mapping[int, int], at: int) -> None:
        rows = [[self.log_id, *end, at] for end in ends.items()]
        self.project.insert("read_marks", ["log_id", "partition", "offset", "at"], rows)

    def mark_lost(self, offsets: Mapping[int, range], at: int) -> None:
        columns = ["log_id", "partition", "first", "until", "noticed_at"]
        rows = [[self.log_id, number, one.start, one.stop, at] for number, one in offsets.items()]
        self.project.insert("lost_pages", columns, rows)


def stored_ends(database: Database) -> dict[int, int]:
    """The offset after the last page of each partition that gave the generation a document."""
    partitions, offsets = database.value("SELECT maxMap(last_pages) FROM copies")
    return {number: last + 1 for number, last in zip(partitions, offsets, strict=True) if last >= 0}


def count_lost_pages(project: Database, since: int = 0) -> int:
    """Counts those that may have held documents posted since then."""
    return int(
        project.value(
            "SELECT sum(until - first) FROM lost_pages FINAL WHERE noticed_at >= {since:Int64}",
            since=since,
        )
    )
