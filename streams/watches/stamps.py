"""A stamp names a watch and one version of a document, and counts only while that version wins.

A comment that is in a watch by its post has a stamp that names a version of each. The view `merged`
reads both sorts.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from schemas.matcher import Claim, Folded, Matcher, ThreadMatcher
from schemas.settings.vocabulary import Vocabulary
from streams.store.documents import Addition, Searched
from streams.store.threads import Comment
from streams.store.watch_lists import Entry
from streams.text.words import segmenter_for
from streams.watches.whole_words import is_whole

_LOW_BITS = 32  # of a precedence, which ends in a hash of the version
_MIXER = 2654435761  # `erase` may add 1 to both precedences, which must not cancel out


class Stamper:
    def __init__(self, entries: Iterable[Entry], vocabulary: Vocabulary) -> None:
        live = [(entry.watch, entry.number) for entry in entries if entry.watch]
        self._watches = [watch for watch, _ in live]
        self._numbers = {watch.name: number for watch, number in live}
        self._is_whole = partial(is_whole, segmenter_for(vocabulary))
        self.matcher = Matcher(self._watches, self._is_whole)

    @cached_property
    def thread_matcher(self) -> ThreadMatcher:
        return ThreadMatcher(self._watches, self._is_whole)

    def stamp(self, version: Searched) -> tuple[list[int], list[str]]:
        """Returns its stamps, and the names of their watches."""
        names = self.matcher.match(Folded(version.text, version.prose), version.kind)
        return self._stamps(names, version.precedence), names

    def additions(self, versions: Iterable[tuple[int, str, Searched]]) -> list[Addition]:
        """For those of these stored versions, each with its time and id, that match any watch."""
        stamped = ((time, id_, *self.stamp(version)) for time, id_, version in versions)
        return [Addition(*row) for row in stamped if row[2]]

    def inheritance(self, comment: Comment, post: int, claims: Sequence[Claim]) -> Addition:
        """Takes the precedence of a version of its post, and what that version lets it claim."""
        version = comment.version
        folded = Folded(version.text, version.prose)
        names = [one.watch.name for one in claims if one.is_met(folded, version.kind)]
        stamps = self._stamps(names, version.precedence + _MIXER * post)
        return Addition(comment.posted_at, comment.id, stamps, names, root=(comment.root_id, post))

    def _stamps(self, names: list[str], mark: int) -> list[int]:
        low = mark % (1 << _LOW_BITS)
        return [self._numbers[name] << _LOW_BITS | low for name in names]
