"""Stamps documents with the watches that they match, as they are stored or at any later time.

A stamp names a watch and one version of a document, and counts only while that version wins. So
stamps merge in any order, and a watch that comes late ends up with the same documents.
"""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from schemas.matcher import Folded, Matcher
from schemas.settings.vocabulary import Vocabulary
from schemas.settings.watches import ALL
from streams.core.grid import SECONDS
from streams.store.documents import (
    Addition,
    DocumentVersion,
    Searched,
    write_additions,
    write_versions,
)
from streams.store.generations import Generation
from streams.store.watch_lists import Entry
from streams.text.words import segmenter_for
from streams.watches.changes import Touched, touched_by
from streams.watches.whole_words import is_whole

DOCUMENTS_A_WRITE = 10_000  # of stored ones
_LOW_BITS = 32  # of a precedence, which ends in a hash of the version


class Stamper:
    def __init__(self, entries: Iterable[Entry], vocabulary: Vocabulary) -> None:
        live = [(entry.watch, entry.number) for entry in entries if entry.watch]
        self._numbers = {watch.name: number for watch, number in live}
        self.matcher = Matcher(
            [watch for watch, _ in live], partial(is_whole, segmenter_for(vocabulary))
        )

    def stamp(self, version: Searched) -> tuple[list[int], list[str]]:
        """Returns its stamps, and the names of their watches."""
        names = self.matcher.match(Folded(version.text, version.prose), version.kind)
        low = version.precedence % (1 << _LOW_BITS)
        return [self._numbers[name] << _LOW_BITS | low for name in names], names

    def additions(self, versions: Iterable[tuple[int, str, Searched]]) -> list[Addition]:
        """For those of these stored versions, each with its time and id, that match any watch."""
        stamped = ((time, id_, *self.stamp(version)) for time, id_, version in versions)
        return [Addition(*row) for row in stamped if row[2]]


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
        if (current := self._generation.current()) is not self._generation:
            self._follow(current)
            stored = ((one.posted_at, one.id, one.folded) for one in versions)
            times |= write_additions(database, self._stamper.additions(stored))
        if current.watch_list.entries:
            return touched_by(database, {version.id for version in versions}, times)
        return {ALL: {time - time % SECONDS["5m"] for time in times if time}}

    def _follow(self, generation: Generation) -> None:
        self._stamper = Stamper(generation.watch_list.entries, generation.analysis.vocabulary)
        self._generation = generation

    def _stamped(self, version: DocumentVersion) -> DocumentVersion:
        stamps, names = self._stamper.stamp(version.folded)
        return replace(version, stamps=stamps, ever_matched=names) if names else version
