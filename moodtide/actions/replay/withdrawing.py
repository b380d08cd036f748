"""Takes withdrawn imports out of the documents that are carried over from stored text.

Their copies are merged and their pages gone, so only a source can still be taken off.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from streams.store.clickhouse import Database
from streams.store.expired_documents import Stored, logged_sources
from streams.store.generations import Generation
from streams.store.imports import Delivery, deliveries


@dataclass(frozen=True)
class Withdrawal:
    project: Database
    old: Generation
    new: Generation  # it has read the log
    crawled: Collection[str]  # the names of the sources that are not files

    def sift(self, documents: Sequence[Stored]) -> tuple[list[Stored], int]:
        """Those to carry, and how many of them may keep something of a withdrawn import's."""
        leaving = self.new.withdrawn - self.old.withdrawn
        if not leaving:
            return list(documents), 0
        imports = deliveries(self.project, [stored.id for stored in documents])
        untouched, touched = [], []
        for stored in documents:
            held = imports.get(stored.id, set())
            if not any(run in leaving for run, _ in held):
                untouched.append(stored)
            elif sources := self._other_sources(stored, held):
                touched.append(replace(stored, sources=sources))
        logged = logged_sources(self.new.database, touched)
        mixed = [one for one in touched if not set(one.sources) <= logged.get(one.id, set())]
        return untouched + mixed, len(mixed)

    def _other_sources(self, stored: Stored, imports: Collection[Delivery]) -> list[str]:
        gone = {source for run, source in imports if run in self.new.withdrawn}
        staying = {source for run, source in imports if run not in self.new.withdrawn}
        gone = gone.difference(staying, self.crawled)
        return [source for source in stored.sources if source not in gone]
