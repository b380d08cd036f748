"""Where workers began to read, which is how one learns that those before it died there."""

from collections.abc import Mapping
from uuid import uuid4

from streams.store.clickhouse import Database

# A page may kill a worker before the batch ahead of its own is committed.
NEARBY_OFFSETS = 64


class WorkerStarts:
    """The record of one worker process."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._worker = uuid4().hex
        self.offsets: dict[int, int] = {}  # by partition

    def sign_on(self, offsets: Mapping[int, int]) -> int:
        """Returns the most workers that began just before one of these and never signed off."""
        self._write(offsets, signed_off=False)
        nearby = " OR ".join(
            f"partition = {partition:d} AND offset BETWEEN {at - NEARBY_OFFSETS:d} AND {at:d}"
            for partition, at in offsets.items()
        )
        others = self._database.value(
            f"""
            SELECT max(workers) FROM (
                SELECT uniqExact(worker) - uniqExactIf(worker, signed_off) AS workers
                FROM worker_starts WHERE ({nearby}) AND worker != {{worker:String}}
                GROUP BY partition
            )
            """,
            worker=self._worker,
        )
        self.offsets.update(offsets)
        return int(others)

    def sign_off(self) -> None:
        self._write(self.offsets, signed_off=True)

    def _write(self, offsets: Mapping[int, int], signed_off: bool) -> None:
        rows = [[*place, self._worker, signed_off] for place in offsets.items()]
        columns = ["partition", "offset", "worker", "signed_off"]
        self._database.insert("worker_starts", columns, rows)
