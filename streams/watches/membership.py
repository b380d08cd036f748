"""Stamps documents with the watches that they match, as they are stored.

Stamps merge in any order, so a watch that comes late ends up with the same documents.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from schemas.settings.watches import ALL
from streams.core.grid import SECONDS
from streams.store.documents import DocumentVersion, write_additions, write_versions
from streams.store.generations import Generation
from streams.watches.changes import Touched, together, touched_by
from streams.watches.inheritance import follow_threads
from streams.watches.stamps import Stamper

DOCUMENTS_A_WRITE = 10_000  # of stored ones


class DocumentWriter:
    """Stores versions with their stamps, and follows the generation's watches as they change."""

    def __init__(self, generation: Generation) -> None:
        self._follow(generation)

    def write(self, versions: Sequence[DocumentVersion]) -> Touched:
        """It looks at the watches after it has written, and a fill reads after they have changed.

        So at least one of the two sees the other, however long either is held up.
        """
        if not versions:
            return {}
        database = self._generation.database
        times = write_versions(database, list(map(self._stamped, versions)))
        revision, comments = self._look_around()
        if revision > self._generation.watch_list.revision:
            self._follow(self._generation.current())
            stored = ((one.posted_at, one.id, one.folded) for one in versions)
            times |= write_additions(database, self._stamper.additions(stored))
        if not self._generation.watch_list.entries:
            return {ALL: {time - time % SECONDS["5m"] for time in times if time}}
        places = {one.id: one.posted_at for one in versions}
        in_threads = follow_threads(database, self._stamper, places) if comments else {}
        return together([touched_by(database, places, times), in_threads])

    def _look_around(self) -> tuple[int, int]:
        """Returns the latest revision of the watches, and about how many comments are stored."""
        generation = self._generation
        ((revision, comments),) = generation.database.rows(
            "SELECT max(revision), (SELECT count() FROM threads) "
            f"FROM {generation.project.name}.watch_lists WHERE generation = {generation.number:d}"
        )
        return revision, comments

    def _follow(self, generation: Generation) -> None:
        self._stamper = Stamper(generation.watch_list.entries, generation.analysis.vocabulary)
        self._generation = generation

    def _stamped(self, version: DocumentVersion) -> DocumentVersion:
        stamps, names = self._stamper.stamp(version.folded)
        return replace(version, stamps=stamps, ever_matched=names) if names else version
